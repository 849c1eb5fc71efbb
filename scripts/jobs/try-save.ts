// Tries tests at the places where the user wants them saved.

import { badInput } from "../base/stop.ts";
import type { TestFile } from "../model/plan.ts";
import { runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { newFileProblem } from "../trees/paths.ts";
import { resetUnlessKnown } from "../trees/reset.ts";

/** A test's imports are relative to its place, so at a new one it has to pass on the parent again. */
export async function trySaveJob(job: JobContext, files: TestFile[]): Promise<true> {
  const tree = job.review.trees.parent;
  const refuse = (file: TestFile, why: string): Error =>
    badInput(
      "does-not-load",
      `${file.name} does not work at ${file.path}: ${why}`,
      "Nothing was written. Change its path and imports in plan.yaml and verify again, or save it where it is.",
    );
  await resetUnlessKnown(tree);
  for (const file of files) {
    const problem = newFileProblem(tree.path, file.path);
    if (problem) throw refuse(file, `on the parent, ${problem}`);
  }
  const ran = await job.stage("try save", () => runChecks(job, tree, files));
  for (const file of files) {
    const outcome = ran.get(file.name)?.outcome;
    if (outcome?.status === "passed") continue;
    throw refuse(
      file,
      outcome?.status === "failed"
        ? outcome.failure.message
        : outcome?.status === "absent"
          ? outcome.reason
          : "it is skipped",
    );
  }
  return true;
}
