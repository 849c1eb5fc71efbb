// Runs one test on the parent and on the diff.

import type { Side } from "../model/change.ts";
import type { Check } from "../model/check.ts";
import type { Ran } from "../runs/checks.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";

export function reproduceJob(job: JobContext, check: Check): Promise<Record<Side, Ran>> {
  const { trees } = job.review;
  return job.stage("reproduce", async () => {
    const parent = await runCheck(job, trees.parent, check);
    job.limits.setPaced();
    return { parent, diff: await runCheck(job, trees.diff, check) };
  });
}
