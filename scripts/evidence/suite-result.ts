// Runs the declared command on a tree with the change, and tells whether its green means anything.

import { isProductFile } from "../languages/file-roles.ts";
import { pathOn } from "../model/change.ts";
import type { Failure } from "../model/outcome.ts";
import type { SuiteOnDiff, Tree } from "../model/review.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { canaryOver } from "../trees/canary.ts";
import { suiteOptions } from "./failing-checks.ts";
import { wholeSuite } from "./suite.ts";

export async function runSuite(job: JobContext, tree: Tree): Promise<SuiteOnDiff & { failure?: Failure }> {
  const { review, baseline } = job;
  const { check } = wholeSuite(review);
  job.worker.progress("the project's suite on the diff", baseline?.ms);
  const { outcome, passed } = await runCheck(job, tree, check, suiteOptions(job));
  if (outcome.status === "failed") return { status: "red", passed, failure: outcome.failure };
  if (passed !== undefined && baseline?.passed !== undefined) return { status: "green", passed };
  // Where the runner does not count, a suite that fails with the changed files broken has at least run them.
  const overlay = canaryOver(tree, review.files.flatMap((file) => pathOn("diff", file) ?? []).filter(isProductFile));
  const broken = overlay.size > 0 && (await runCheck(job, tree, check, { ...suiteOptions(job), overlay }));
  return { status: "green", passed, noticesBreakage: broken && broken.outcome.status === "failed" };
}
