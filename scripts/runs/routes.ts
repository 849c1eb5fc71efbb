// Finds the runners in the declared command, the builds before each, and the runner that a test file belongs to.

import { existsSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { isInside } from "../base/authority.ts";
import type { Env } from "../base/command.ts";
import { followCommand, standsAlone } from "../command/follow/index.ts";
import { binFolders, type Step, UNKNOWN, upwards } from "../command/follow/step.ts";
import { RUNNERS } from "../languages/list.ts";
import type { Invocation, Runner } from "../languages/runner.ts";
import type { Declared } from "../model/review.ts";
import { installs, onlyChecks } from "./purpose.ts";

/** One way from the declared command to a runner. */
export interface Route {
  runner: Runner;
  invocation: Invocation;
  builds: Step[];
}

export interface Followed {
  steps: Step[];
  routes: Route[];
  /** The builds that the declared command lacks. They come before any other step. */
  added: Step[];
}

export function runnerOf({ argv, scope }: Step): Runner | undefined {
  return argv.length > 0 ? RUNNERS.find((runner) => runner.claims(argv, scope.cwd)) : undefined;
}

export function prepares(step: Step): boolean {
  return !runnerOf(step) && !onlyChecks(step) && !installs(step);
}

/** Keeps package managers from installing, and task runners from answering out of a cache. */
const HANDS_OFF: Env = {
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  pnpm_config_verify_deps_before_run: "false",
  COREPACK_ENABLE_NETWORK: "0",
  UV_NO_SYNC: "1",
  TURBO_FORCE: "true",
  NX_SKIP_NX_CACHE: "true",
  NX_DAEMON: "false",
};

/** What every command gets on top of the context's environment. A bare `vitest` is found last, in the project. */
export function commonEnv(tree: string, declared: Declared, base: Env): Env {
  const cwd = resolve(tree, declared.cwd);
  // pnpm 10 reads only this name, about which npm warns.
  const pnpm = upwards(tree, cwd).some((folder) => existsSync(join(folder, "pnpm-lock.yaml")));
  const PATH = [base.PATH, ...binFolders(tree, cwd)].join(delimiter);
  return { ...HANDS_OFF, ...(pnpm && { npm_config_verify_deps_before_run: "false" }), PATH };
}

export function followDeclared(tree: string, declared: Declared, base: Env): Followed {
  const env = commonEnv(tree, declared, base);
  const follow = (command: string, cwd: string): Step[] =>
    followCommand(command, { tree, cwd: resolve(tree, cwd), base, env, isRunner: (step) => Boolean(runnerOf(step)) });
  const added = (declared.builds ?? []).flatMap(({ shell, cwd }) => follow(shell, cwd)).filter(prepares);
  const steps = follow(declared.command, declared.cwd);
  const routes: Route[] = [];
  const builds: Step[] = [];
  for (const step of steps) {
    const runner = runnerOf(step);
    if (runner && [...builds, step].every(standsAlone) && !builds.some(({ shell }) => shell.includes(UNKNOWN))) {
      const { prefix, cwd, env } = step.scope;
      const argv = step.argv.filter((word) => !(word.startsWith("-") && word.includes(UNKNOWN)));
      routes.push({ runner, invocation: { prefix, argv, cwd, env }, builds: [...added, ...builds] });
    } else if (prepares(step)) builds.push(step);
  }
  return { steps, routes, added };
}

/** How deep the deepest folder is that the arguments name and that holds the file; 0 when there is none. */
export function namedDepth({ argv, cwd }: Invocation, path: string): number {
  const folders = argv.slice(1).flatMap((word) => {
    const fixed = resolve(cwd, word.replace(/[^/]*([*?{[]|\.\.\.).*$/s, ""));
    return word.startsWith("-") ? [] : [/\.\w+$/.test(fixed) ? dirname(fixed) : fixed];
  });
  return Math.max(0, ...folders.filter((each) => isInside(each, path)).map((each) => relative(cwd, each).length));
}

/** The routes that could run a file, the likeliest first: by the nearest folder, then by the paths they name. */
export function routesFor(tree: string, routes: Route[], file: string): Route[] {
  const path = join(tree, file);
  const nearness = ({ invocation: { cwd } }: Route): number => (isInside(cwd, path) ? cwd.length : 0);
  const able = routes.filter(({ runner }) => runner.accepts(file));
  const nearest = Math.max(...able.map(nearness));
  return able
    .filter((route) => nearness(route) === nearest)
    .sort((a, b) => namedDepth(b.invocation, path) - namedDepth(a.invocation, path));
}
