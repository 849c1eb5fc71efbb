// Runs some test files in a tree, through the runner that the declared command leads to.

import { basename } from "node:path";
import type { Exit } from "../base/command.ts";
import { standsAlone } from "../command/follow/index.ts";
import { failureInOutput } from "../formats/failure.ts";
import { languageOf } from "../languages/list.ts";
import type { RunContext, RunOptions, RunResults } from "../languages/runner.ts";
import type { Note } from "../model/note.ts";
import type { Outcome } from "../model/outcome.ts";
import { buildFailure, runSteps } from "./builds.ts";
import { runUnknown } from "./fallback.ts";
import type { Followed } from "./routes.ts";
import { prepares, type Route, routesFor } from "./routes.ts";
import { selects } from "./selection.ts";

/** An empty list means that the fallback is used. */
export function runnerNames({ routes }: Followed): string[] {
  return [...new Set(routes.map(({ runner }) => runner.name))];
}

/** Groups the files that can share one runner call. */
export function batches(followed: Followed, files: string[]): string[][] {
  const groups = new Map<Route | string, string[]>();
  for (const file of files) {
    const key = routesFor(followed, file)[0] ?? file;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  return [...groups.values()];
}

/** Whether this file's runner can keep it from the other files of a call. */
export function isIsolated(followed: Followed, file: string): boolean {
  return routesFor(followed, file)[0]?.runner.isolates ?? false;
}

/** Runs every build step, and returns the exit of one that fails. */
export async function runBuilds(context: RunContext, { routes, steps, added }: Followed): Promise<Exit | undefined> {
  const beforeLast = steps.slice(0, -1).filter((step) => prepares(step) && standsAlone(step));
  return runSteps(context, routes.at(-1)?.builds ?? [...added, ...beforeLast]);
}

/** Builds, then runs one batch that is already in the tree. A batch of one file always gets an outcome. */
export async function runTests(
  context: RunContext,
  followed: Followed,
  files: string[],
  options: RunOptions = {},
): Promise<RunResults & { notes: Note[] }> {
  const [first = ""] = files;
  const [route, ...others] = routesFor(followed, first);
  if (!route) {
    if (options.isOwn) return { ...notSelected(files), notes: [] };
    const failed = await runSteps(context, followed.added);
    if (failed) return { ...afterFailedBuild(failed, files), notes: [] };
    const { outcome, exit, isWhole } = await runUnknown(context, followed, first);
    return { outcomes: new Map([[first, outcome]]), exit, notes: [{ code: "fallback", isWhole }] };
  }
  const results = await runRoute(context, route, files, options);
  const isAbsent = ({ outcomes }: RunResults, file: string): boolean => outcomes.get(file)?.status === "absent";
  if (files.length > 1) {
    for (const file of files) if (others.length > 0 && isAbsent(results, file)) results.outcomes.delete(file);
    return { ...results, notes: [] };
  }
  if (!results.outcomes.has(first)) results.outcomes.set(first, withoutResult(results.exit));
  for (const other of isAbsent(results, first) ? others : []) {
    const again = await runRoute(context, other, files, options);
    if (again.outcomes.has(first) && !isAbsent(again, first)) return { ...again, notes: [] };
  }
  return { ...results, notes: [] };
}

async function runRoute(context: RunContext, route: Route, files: string[], options: RunOptions): Promise<RunResults> {
  const { tree } = context;
  const failed = await runSteps(context, route.builds);
  if (failed) return afterFailedBuild(failed, files);
  const { runner, invocation } = route;
  const run = async (paths: string[]): Promise<RunResults> => {
    const left = options.isOwn ? paths.filter((path) => !selects(tree, route, path)) : [];
    const taken = paths.filter((path) => !left.includes(path));
    const results =
      taken.length > 0 ? await runner.run({ context, invocation, files: taken, ...options }) : notSelected([]);
    for (const [path, outcome] of notSelected(left).outcomes) results.outcomes.set(path, outcome);
    const pairs = files.map((file, at) => [file, results.outcomes.get(paths[at] ?? file)] as const);
    return { ...results, outcomes: new Map(pairs.flatMap(([file, outcome]) => (outcome ? [[file, outcome]] : []))) };
  };
  const copies = files.map((file) =>
    route.builds.length > 0 ? languageOf(file)?.builds?.compiledCopy(tree, runner, invocation, file) : undefined,
  );
  const paths = files.map((file, at) => (copies[at]?.isRead ? copies[at].path : file));
  const results = await run(paths);
  const missed = files.every(
    (file, at) => copies[at] && paths[at] === file && results.outcomes.get(file)?.status === "absent",
  );
  return missed ? run(copies.map((copy) => copy?.path ?? "")) : results;
}

function notSelected(files: string[]): RunResults {
  const outcome: Outcome = {
    status: "absent",
    reason: "It was not run, since the test command is not known to select it.",
  };
  const exit = { code: 0, timedOut: false, output: "", log: "", ms: 0 };
  return { outcomes: new Map(files.map((file) => [file, outcome])), exit };
}

function afterFailedBuild(exit: Exit, files: string[]): RunResults {
  const mentions = (text: string, file: string): boolean => text.split(/[\s/\\:()'"`,]/).includes(basename(file));
  const blamed = files.filter((file) => mentions(exit.output, file));
  const outcomes = new Map<string, Outcome>();
  for (const file of blamed.length > 0 ? blamed : files) {
    const own = exit.output.split("\n").filter((line) => mentions(line, file) && /error/i.test(line));
    const failure = buildFailure(own.length > 0 ? { ...exit, output: own.join("\n") } : exit);
    outcomes.set(file, { status: "failed", failure });
  }
  return { outcomes, exit };
}

/** The outcome of a lone file about which the runner said nothing. */
function withoutResult(exit: Exit): Outcome {
  if (exit.code === 127)
    return { status: "absent", reason: `The runner did not start: ${exit.output.trim().slice(0, 300)}` };
  if (exit.timedOut) return { status: "failed", failure: failureInOutput(exit) };
  const { message, detail } = failureInOutput(exit);
  const ended = `The process ended with exit code ${exit.code} before the test finished`;
  return {
    status: "failed",
    failure: { kind: "error", message: exit.code === 0 ? ended : `${ended}: ${message}`, detail },
  };
}
