// Runs the declared command as a whole, without its install steps and watch modes.

import { resolve } from "node:path";
import { globSync } from "tinyglobby";
import type { Env, Exit } from "../base/command.ts";
import { quote } from "../base/text.ts";
import { commandOf, standsAlone } from "../command/follow/index.ts";
import type { ShellStep } from "../command/follow/step.ts";
import { sum } from "../formats/summary.ts";
import { holdsTests } from "../languages/file-roles.ts";
import type { RunContext } from "../languages/runner.ts";
import { CHATTER, FOREIGN_FOLDERS } from "../languages/tool-names.ts";
import { fromRoot } from "../languages/units.ts";
import type { SuiteFailure } from "../model/outcome.ts";
import { installs } from "./purpose.ts";
import type { Followed, Route } from "./routes.ts";
import { commonEnv, runnerOf } from "./routes.ts";

function isWatchWord(word: string, step: ShellStep): boolean {
  const runner = runnerOf(step);
  return (
    runner !== undefined &&
    (/^--(watch(All)?(=true)?|ui)$/.test(word) || Boolean(runner.isWatchWord?.(word, step.argv)))
  );
}

const watches = (step: ShellStep): boolean => step.argv.some((word) => isWatchWord(word, step));

/** Whether the command would install something or never end, so that its other steps are run one by one. */
export function needsTaming({ steps }: Followed): boolean {
  return steps.some((step) => installs(step) || watches(step)) && steps.every(standsAlone);
}

export async function runDeclared(context: RunContext, followed: Followed, env: Env = {}): Promise<Exit> {
  const { declared } = followed;
  const mayWatch = followed.routes.some(({ runner, invocation }) => runner.watchesByDefault?.(invocation.argv));
  const added = { ...commonEnv(context.tree, declared, context.env), ...(mayWatch && { CI: "true" }), ...env };
  const steps = followed.steps.filter((step) => !installs(step));
  if (!needsTaming(followed) || steps.length === 0) {
    return context.exec({ shell: declared.command, cwd: resolve(context.tree, declared.cwd), env: added });
  }
  let total: Exit | undefined;
  for (const step of steps) {
    const words = step.argv.filter((word) => !isWatchWord(word, step));
    const calm = words.map((word) => (/^[\w./*-]+$/.test(word) ? word : quote(word))).join(" ");
    const command = commandOf({ ...step, shell: watches(step) ? calm : step.shell });
    const exit = await context.exec({ ...command, env: { ...added, ...command.env } });
    total = { ...exit, output: (total?.output ?? "") + exit.output, ms: exit.ms + (total?.ms ?? 0) };
    if (exit.timedOut || (exit.code !== 0 && !step.optional)) break;
  }
  return total as Exit;
}

export function failuresIn({ routes, tree }: Followed, exit: Exit): SuiteFailure[] {
  return routes.flatMap(({ runner, invocation }) => runner.failures(exit.output, invocation, tree));
}

/** The names of the tests that failed, or else the line that best says why the command did. */
export function whatFailed(followed: Followed, exit: Exit): string[] {
  if (exit.timedOut) return [`timed out after ${Math.round(exit.ms / 1000)} s`];
  const names = [...new Set(failuresIn(followed, exit).map(({ name }) => name))];
  const lines = exit.output.split("\n").filter((line) => line.trim() && !CHATTER.test(line) && !/^\s+at /.test(line));
  const line = lines.findLast((each) => /error|fail|not found/i.test(each)) ?? lines.at(-1);
  return names.length > 0 ? names : [(line?.trim() ?? `exit code ${exit.code}`).slice(0, 300)];
}

/** How many tests passed, skipped ones aside. Undefined where the output does not say. */
export function testsPassed(followed: Followed, exit: Exit): number | undefined {
  const counts = [...new Set(followed.routes.map(({ runner }) => runner.passed))].map((read) => read?.(exit.output));
  const total = sum(counts.map((count) => count ?? 0));
  const isKnown = total > 0 || (counts.length > 0 && !counts.includes(undefined));
  return isKnown || foundNoTests(followed, exit) ? total : undefined;
}

/** The test files in a runner's folder and language, whether or not the command selects them. */
export function testFilesOf({ tree }: Followed, { runner, invocation: { cwd } }: Route): string[] {
  const ignore = FOREIGN_FOLDERS.map((name) => `**/${name}/**`);
  const paths = globSync("**", { cwd, ignore, absolute: true, followSymbolicLinks: false });
  return paths.map((path) => fromRoot(tree, path)).filter((path) => runner.accepts(path) && holdsTests(path));
}

/** Whether the command failed only because the project has no tests yet. The runner's word alone does not show that. */
export function foundNoTests(followed: Followed, exit: Exit): boolean {
  const isEmpty = (route: Route): boolean =>
    Boolean(route.runner.foundNothing?.(exit)) && testFilesOf(followed, route).length === 0;
  return failuresIn(followed, exit).length === 0 && followed.routes.some(isEmpty);
}
