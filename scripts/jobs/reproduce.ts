// Runs one test on the parent, unless it has a promise, on the diff, and with its fix.

import type { Check } from "../model/check.ts";
import type { PlannedTest } from "../model/planned-tests.ts";
import type { Ran } from "../runs/checks.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { mutate } from "../trees/mutant.ts";

export type Reproduced = { parent?: Ran; diff: Ran; fixed?: Ran };

export function reproduceJob(
  job: JobContext,
  check: Check & Pick<PlannedTest, "promise" | "fix">,
): Promise<Reproduced> {
  const { trees } = job.review;
  return job.stage("reproduce", async () => {
    const parent = check.promise ? undefined : await runCheck(job, trees.parent, check);
    if (parent) job.limits.setPaced();
    const diff = await runCheck(job, trees.diff, check);
    const overlay = check.fix && mutate(trees.diff, check.fix).overlay;
    return { parent, diff, fixed: overlay?.size ? await runCheck(job, trees.diff, check, { overlay }) : undefined };
  });
}
