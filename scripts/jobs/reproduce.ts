// Runs one test afresh on the parent, unless it has a promise, on the diff, and with its fix.

import { randomUUID } from "node:crypto";
import type { PlannedTest } from "../model/planned-tests.ts";
import type { Tree } from "../model/review.ts";
import { type Ran, runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { mutate } from "../trees/mutant.ts";
import type { Overlay } from "../trees/overlay.ts";

export type Reproduced = Pick<Ran, "outcome" | "log" | "ms">;

export function reproduceJob(
  job: JobContext,
  { check, promise, fix }: Pick<PlannedTest, "check" | "promise" | "fix">,
): Promise<{ parent?: Reproduced; diff: Reproduced; fixed?: Reproduced }> {
  const { trees } = job.review;
  const run = async (tree: Tree, overlay?: Overlay): Promise<Reproduced> => {
    const { outcome, log, ms } = await runCheck(job, tree, check, { overlay, purpose: randomUUID() });
    return { outcome, log, ms };
  };
  return job.stage("reproduce", async () => {
    const parent = promise ? undefined : await run(trees.parent);
    if (parent) job.limits.setPaced();
    const diff = await run(trees.diff);
    const overlay = fix && mutate(trees.diff, fix).overlay;
    return { parent, diff, fixed: overlay?.size ? await run(trees.diff, overlay) : undefined };
  });
}
