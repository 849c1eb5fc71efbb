// Runs checks of any kind in a tree: in batches, apart when one spoils the others' results, and never twice.

import { indexBy } from "../languages/links.ts";
import { type Check, type CheckOf, contentOf, fileOf, type Script } from "../model/check.ts";
import type { Note } from "../model/note.ts";
import type { Coverage, Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { type Called, call } from "./call.ts";
import { outcomeOfCase, parentRuns, runScript } from "./cases.ts";
import type { JobContext } from "./job-context.ts";
import { keepRun, keptRun, type RunOptions, runFile } from "./kept.ts";
import { batches, isIsolated } from "./run-files.ts";

/** One check's outcome in one run. The time and the coverage are those of the whole call. */
export interface Ran {
  outcome: Outcome;
  log: string;
  ms: number;
  tree: string;
  /** It shared a process with its neighbours, or they left files, so the outcome may be their doing. */
  hadNeighbours?: boolean;
  timedOut?: boolean;
  coverage?: Coverage;
  notes?: Note[];
  /** For the whole command: how many tests passed, where its runner says. */
  passed?: number;
}

export type RanChecks = Map<Check, Ran>;

export async function runCheck(job: JobContext, tree: Tree, check: Check, options?: RunOptions): Promise<Ran> {
  return (await runChecks(job, tree, [check], options)).get(check) as Ran;
}

/** Only the tests of one call lie in the tree at a time. */
export async function runChecks(
  job: JobContext,
  tree: Tree,
  checks: Check[],
  options: RunOptions = {},
): Promise<RanChecks> {
  const ran: RanChecks = new Map();
  const cases = checks.filter((check) => "script" in check);
  for (const group of indexBy(cases, ({ script }) => [contentOf(script)]).values())
    for (const [check, each] of await runCases(job, tree, group, options)) ran.set(check, each);

  const take = (check: Called, each: Ran): void => {
    ran.set(check, each);
    job.notes.push(...(each.notes ?? []));
    if (!each.timedOut) job.limits.saw(each.tree, each.ms);
    // In a batch it would cost another time limit, and its neighbours their results.
    else if (!options.overlay && each.outcome.status === "failed" && each.outcome.failure.kind === "timeout")
      job.keptApart.add(check);
  };
  const fresh: Called[] = [];
  for (const check of checks.filter((each) => !("script" in each)) as Called[]) {
    const kept = keptRun<Ran>(runFile(job, check, tree, options));
    if (kept) take(check, kept);
    else fresh.push(check);
  }
  if (fresh.length > 0) await resetUnlessKnown(tree);
  const queue = batchesOf(job, tree, fresh);
  for (const batch of queue) {
    const files = batch.map((check) => runFile(job, check, tree, options));
    const { outcomes, left, ...rest } = await call(job, tree, batch, options);
    const spoiled = batch.filter((_, at) => batch.length > 1 && !outcomes[at]);
    for (const [at, check] of batch.entries()) {
      if (spoiled.includes(check)) continue;
      const outcome = outcomes[at] ?? { status: "absent", reason: `see ${rest.log}` };
      const hadNeighbours = batch.length > 1 && (left.length > 0 || !isIsolated(job.followed(tree), fileOf(check)));
      keepRun(files[at] as string, { ...rest, outcome, hadNeighbours });
      take(check, { ...rest, outcome, hadNeighbours });
    }
    queue.push(...splitUp(spoiled, batch.length, rest.timedOut));
  }
  return ran;
}

async function runCases(
  job: JobContext,
  tree: Tree,
  cases: CheckOf<"case" | "timing">[],
  options: RunOptions,
): Promise<RanChecks> {
  const script = cases[0]?.script as Script;
  const alone = options.alone || cases.some(({ kind }) => kind === "timing");
  const labels = cases.map(({ label }) => label);
  const run = await runScript(job, tree, script, { ...options, alone, together: false }, labels);
  const parent = await parentRuns(job, script);
  const shared = { log: run.log, ms: run.ms, tree: run.tree, coverage: run.coverage };
  return new Map(cases.map((check) => [check, { ...shared, outcome: outcomeOfCase(check, run, parent) }]));
}

function batchesOf(job: JobContext, tree: Tree, checks: Called[]): Called[][] {
  const groups = indexBy(checks, (check) => [
    check.kind === "suite" || job.keptApart.has(check)
      ? contentOf(check)
      : `${check.kind} ${check.kind === "api" ? check.path : "fromParent" in check && check.fromParent}`,
  ]);
  return [...groups.values()].flatMap((group) => {
    if (group.length === 1 || group[0]?.kind === "api") return [group];
    const paths = batches(job.followed(tree), group.map(fileOf));
    return paths.map((batch) => group.filter((check) => batch.includes(fileOf(check))));
  });
}

/** Halving finds one culprit in few calls, but after a hang each wrong half would cost a whole time limit. */
function splitUp(spoiled: Called[], batchSize: number, timedOut: boolean): Called[][] {
  if (spoiled.length === 0) return [];
  if (spoiled.length < batchSize) return [spoiled];
  if (timedOut || spoiled.length <= 3) return spoiled.map((check) => [check]);
  const half = Math.ceil(spoiled.length / 2);
  return [spoiled.slice(0, half), spoiled.slice(half)];
}
