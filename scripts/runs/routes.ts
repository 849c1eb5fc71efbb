// Finds the runners in the declared command, the builds before each, and the runner that a test file belongs to.

import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isInside } from "../base/authority.ts";
import type { Env } from "../base/command.ts";
import { followCommand, standsAlone } from "../command/follow/index.ts";
import { type ShellStep, UNKNOWN } from "../command/follow/step.ts";
import { partsOf, RUNNERS } from "../languages/list.ts";
import type { Invocation, Runner } from "../languages/runner.ts";
import { namedDepth } from "../languages/units.ts";
import type { Declared } from "../model/review.ts";
import { installs, onlyChecks } from "./purpose.ts";

/** One way from the declared command to a runner. */
export interface Route {
  runner: Runner;
  invocation: Invocation;
  builds: ShellStep[];
  /** Whether all of its arguments are known without running anything. */
  isKnown: boolean;
}

export interface Followed {
  tree: string;
  declared: Declared;
  steps: ShellStep[];
  routes: Route[];
  /** The builds that the declared command lacks. They come before any other step. */
  added: ShellStep[];
}

export function runnerOf({ argv, scope }: ShellStep): Runner | undefined {
  return argv.length > 0 ? RUNNERS.find((runner) => runner.claims(argv, scope.cwd)) : undefined;
}

export function prepares(step: ShellStep): boolean {
  return !runnerOf(step) && !onlyChecks(step) && !installs(step);
}

/** To a shell, `**` without quotes is `*`. Only a glob that matches nothing reaches the runner as it is. */
function asShellReads({ argv, shell, scope: { cwd } }: ShellStep): string[] {
  return argv.map((word) => {
    const shallow = word.replaceAll("**", "*");
    const isExpanded = shallow !== word && word[0] !== "-" && shell.split(/\s+/).includes(word);
    return isExpanded && globSync(shallow, { cwd, onlyFiles: false, expandDirectories: false }).length > 0
      ? shallow
      : word;
  });
}

/** What every command gets on top of the tree's environment. */
export function commonEnv(tree: string, declared: Declared, base: Env): Env {
  const cwd = resolve(tree, declared.cwd);
  const env: Env = {};
  for (const commands of partsOf("commands")) Object.assign(env, commands.env?.(tree, cwd, { ...base, ...env }));
  return env;
}

export function followDeclared(tree: string, declared: Declared, base: Env): Followed {
  const env = commonEnv(tree, declared, base);
  const wrappers = partsOf("commands").flatMap((commands) => commands.wrappers ?? []);
  const follow = (command: string, cwd: string): ShellStep[] =>
    followCommand(command, {
      tree,
      cwd: resolve(tree, cwd),
      base,
      env,
      wrappers,
      isRunner: (step) => Boolean(runnerOf(step)),
    });
  const added = (declared.builds ?? []).flatMap(({ shell, cwd }) => follow(shell, cwd)).filter(prepares);
  const steps = follow(declared.command, declared.cwd);
  const routes: Route[] = [];
  const builds: ShellStep[] = [];
  for (const step of steps) {
    const runner = runnerOf(step);
    if (runner && [...builds, step].every(standsAlone) && !builds.some(({ shell }) => shell.includes(UNKNOWN))) {
      const { prefix, cwd, env } = step.scope;
      const argv = asShellReads(step).filter((word) => !(word.startsWith("-") && word.includes(UNKNOWN)));
      const isKnown = !step.argv.some((word) => word.includes(UNKNOWN));
      routes.push({ runner, invocation: { prefix, argv, cwd, env }, builds: [...added, ...builds], isKnown });
    } else if (prepares(step)) builds.push(step);
  }
  return { tree, declared, steps, routes, added };
}

/** The routes that could run a file, the likeliest first: by the nearest folder, then by the paths they name. */
export function routesFor({ tree, routes }: Followed, file: string): Route[] {
  const path = join(tree, file);
  const nearness = ({ invocation: { cwd } }: Route): number => (isInside(cwd, path) ? cwd.length : 0);
  const able = routes.filter(({ runner }) => runner.accepts(file));
  const nearest = Math.max(...able.map(nearness));
  return able
    .filter((route) => nearness(route) === nearest)
    .sort((a, b) => namedDepth(b.invocation, path) - namedDepth(a.invocation, path));
}
