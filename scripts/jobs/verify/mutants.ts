// Stage 7 (c): runs each surviving test against its mutant, one at a time so that nothing else can fail it.

import { count } from "../../base/text.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { afterMutant, type TestResult } from "../../model/verdict.ts";
import { mutate } from "../../trees/mutant.ts";
import type { Lab, Ran } from "../../worker/lab.ts";
import type { DualRun, Trial } from "./dual-run.ts";

export const SLOW_TEST_SECONDS = 30;

export async function tryMutant(lab: Lab, test: PlannedTest, result: TestResult): Promise<TestResult> {
  const edits = test.risk.mutant;
  if (!edits || !["catching", "passing"].includes(result.verdict)) return result;
  // A test that already fails on the diff would seem to kill any mutant there.
  const order = result.verdict === "catching" ? (["parent", "diff"] as const) : (["diff", "parent"] as const);
  for (const side of order) {
    const tree = lab.review.trees[side];
    const { overlay, problems } = mutate(tree.path, edits);
    if (problems.length > 0) continue;
    const { outcome } = (await lab.run(tree, [test], { edits: overlay })).get(test.name) as Ran;
    return afterMutant(result, outcome, result.verdict === "catching" && side === "diff");
  }
  return result;
}

/** The warm time of the slowest test, if that is over the limit. The first run was cold, so it only raises the question. */
export async function findSlowTest(dual: DualRun, trials: Trial[], limitMs: number): Promise<number | undefined> {
  const ownMs = (trial: Trial): number => {
    const outcome = trial.shared[0]?.parent;
    return outcome?.status === "passed" ? (outcome.ms ?? 0) : -1;
  };
  const [slowest] = trials
    .filter((trial) => ownMs(trial) >= 0 && Math.max(trial.callMs, ownMs(trial)) > limitMs)
    .sort((a, b) => ownMs(b) - ownMs(a));
  if (!slowest) return undefined;
  const { ms } = (await dual.run("parent", [slowest])).get(slowest.test.name) as Ran;
  return ms > limitMs ? ms : undefined;
}

export function skippedNote(skipped: number, slowTestMs: number | undefined, limitSeconds: number): string {
  const why = slowTestMs
    ? `a warm run of one test took ${(slowTestMs / 1000).toFixed(1)} s, over the limit of ${limitSeconds} s`
    : "--no-mutants was given";
  return `${skipped > 0 ? count(skipped, "mutant") : "Mutants"} skipped, and tests that passed on both sides were not rerun: ${why}.`;
}
