// The one way in to the runners: which ones a declared command uses, its baseline, and runs of chosen test files.

import { basename } from "node:path";
import { buildFailure, runSteps } from "./builds.ts";
import { compiledCopy, runsCopy } from "./compiled.ts";
import { cleanEnv } from "./environment.ts";
import { FALLBACK_NOTE, runUnknown } from "./fallback.ts";
import { standsAlone } from "./follow/index.ts";
import type { Step } from "./follow/step.ts";
import { failureInOutput } from "./formats/failure.ts";
import { followDeclared, prepares, type Route, routesFor } from "./routes.ts";
import type { Declared, Env, Exit, Outcome, Results, Site, Wishes } from "./runner.ts";

export { runBaseline, type SuiteRun } from "./baseline.ts";
export type { Declared } from "./runner.ts";

/** Runs nothing. An empty list means that the fallback is used. */
export function runnerNames(tree: string, declared: Declared): string[] {
  return [...new Set(followDeclared(tree, declared, cleanEnv()).routes.map(({ runner }) => runner.name))];
}

/** Groups the files that can share one runner call. */
export function batches(tree: string, declared: Declared, files: string[]): string[][] {
  const { routes } = followDeclared(tree, declared, cleanEnv());
  const groups = new Map<Route | string, string[]>();
  for (const file of files) {
    const key = routesFor(tree, routes, file)[0] ?? file;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  return [...groups.values()];
}

/** Whether this file's runner can keep it from the other files of a call. */
export function isIsolated(tree: string, declared: Declared, file: string): boolean {
  const { routes } = followDeclared(tree, declared, cleanEnv());
  return routesFor(tree, routes, file)[0]?.runner.isolates ?? false;
}

function buildSteps(tree: string, declared: Declared, env: Env): Step[] {
  const { routes, steps, added } = followDeclared(tree, declared, env);
  const beforeLast = steps.slice(0, -1).filter((step) => prepares(step) && standsAlone(step));
  return routes.at(-1)?.builds ?? [...added, ...beforeLast];
}

export function hasBuilds(tree: string, declared: Declared): boolean {
  return buildSteps(tree, declared, cleanEnv()).length > 0;
}

/** Runs every build step, and returns the exit of one that fails. */
export async function runBuilds(site: Site, declared: Declared): Promise<Exit | undefined> {
  return runSteps(site, buildSteps(site.tree, declared, site.env));
}

/** Builds, then runs one batch that is already in the tree. A batch of one file always gets an outcome. */
export async function runTests(
  site: Site,
  declared: Declared,
  files: string[],
  wishes: Wishes = {},
): Promise<Results & { notes: string[] }> {
  const { routes, added } = followDeclared(site.tree, declared, site.env);
  const [first = ""] = files;
  const [route, ...others] = routesFor(site.tree, routes, first);
  if (!route) {
    const failed = await runSteps(site, added);
    if (failed) return { ...afterFailedBuild(failed, files), notes: [FALLBACK_NOTE] };
    const { outcome, exit } = await runUnknown(site, declared, first);
    return { outcomes: new Map([[first, outcome]]), exit, notes: [FALLBACK_NOTE] };
  }
  const results = await runRoute(site, route, files, wishes);
  const isAbsent = ({ outcomes }: Results, file: string): boolean => outcomes.get(file)?.status === "absent";
  if (files.length > 1) {
    for (const file of files) if (others.length > 0 && isAbsent(results, file)) results.outcomes.delete(file);
    return { ...results, notes: [] };
  }
  if (!results.outcomes.has(first)) results.outcomes.set(first, withoutResult(results.exit));
  for (const other of isAbsent(results, first) ? others : []) {
    const again = await runRoute(site, other, files, wishes);
    if (again.outcomes.has(first) && !isAbsent(again, first)) return { ...again, notes: [] };
  }
  return { ...results, notes: [] };
}

async function runRoute(site: Site, route: Route, files: string[], wishes: Wishes): Promise<Results> {
  const { tree } = site;
  const failed = await runSteps(site, route.builds);
  if (failed) return afterFailedBuild(failed, files);
  const { runner, invocation } = route;
  const run = async (paths: string[]): Promise<Results> => {
    const results = await runner.run({ site, invocation, files: paths, ...wishes });
    const pairs = files.map((file, at) => [file, results.outcomes.get(paths[at] ?? file)] as const);
    return { ...results, outcomes: new Map(pairs.flatMap(([file, outcome]) => (outcome ? [[file, outcome]] : []))) };
  };
  const copies = files.map((file) => compiledCopy(tree, route, file));
  const paths = files.map((file, at) => (copies[at] && runsCopy(tree, route, file, copies[at]) ? copies[at] : file));
  const results = await run(paths);
  const missed = files.every(
    (file, at) => copies[at] && paths[at] === file && results.outcomes.get(file)?.status === "absent",
  );
  return missed ? run(copies as string[]) : results;
}

function afterFailedBuild(exit: Exit, files: string[]): Results {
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
