// Stage 7 (c): runs each surviving test against its mutant, one at a time so that nothing else can fail it.

import type { Reruns, Trial } from "../../evidence/reruns.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { afterMutant, type TestResult } from "../../model/verdict.ts";
import type { Ran } from "../../runs/checks.ts";
import { runCheck } from "../../runs/checks.ts";
import type { JobContext } from "../../runs/job-context.ts";
import { mutate } from "../../trees/mutant.ts";

export const SLOW_TEST_SECONDS = 30;

export async function tryMutant(job: JobContext, test: PlannedTest, result: TestResult): Promise<TestResult> {
  const edits = test.risk.mutant;
  if (!edits || !["catching", "passing"].includes(result.verdict)) return result;
  // A test that already fails on the diff would seem to kill any mutant there.
  const order = result.verdict === "catching" ? (["parent", "diff"] as const) : (["diff", "parent"] as const);
  for (const side of order) {
    const tree = job.review.trees[side];
    const { overlay, problems } = mutate(tree, edits);
    if (problems.length > 0) continue;
    const { outcome } = await runCheck(job, tree, test.check, { overlay });
    return afterMutant(result, outcome, result.verdict === "catching" && side === "diff");
  }
  return result;
}

/** The warm time of the slowest test, if that is over the limit. The first run was cold, so it only raises the question. */
export async function findSlowTest(reruns: Reruns, trials: Trial[], limitMs: number): Promise<number | undefined> {
  const ownMs = (trial: Trial): number => {
    const outcome = trial.isPromise ? undefined : trial.shared[0]?.parent;
    return outcome?.status === "passed" ? (outcome.ms ?? 0) : -1;
  };
  const [slowest] = trials
    .filter((trial) => ownMs(trial) >= 0 && Math.max(trial.callMs, ownMs(trial)) > limitMs)
    .sort((a, b) => ownMs(b) - ownMs(a));
  if (!slowest) return undefined;
  const { ms } = (await reruns.run("parent", [slowest], { purpose: "warm" })).get(slowest.check) as Ran;
  return ms > limitMs ? ms : undefined;
}
