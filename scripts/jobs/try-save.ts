// Tries tests at the places where the user wants them saved.

import { badInput } from "../base/stop.ts";
import type { Outcome } from "../model/outcome.ts";
import type { TestFile } from "../model/plan.ts";
import type { Tree } from "../model/review.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { Edit } from "../trees/edit.ts";
import { mutate } from "../trees/mutant.ts";
import { newFileProblem } from "../trees/paths.ts";
import { resetUnlessKnown } from "../trees/reset.ts";

export interface MovedTest extends TestFile {
  /** For a test of new code, which cannot pass on the parent: the edits with which it passes on the diff. */
  onDiffWith?: Edit[];
  /** It was written from a replay's lead, and has not run anywhere yet. */
  isUntried?: boolean;
}

/** A test's imports are relative to its place, so at a new one it has to pass again where it did. */
export async function trySaveJob(job: JobContext, files: MovedTest[]): Promise<true> {
  const { parent, diff } = job.review.trees;
  const old = files.filter(({ onDiffWith }) => !onDiffWith);
  await mustPass(job, parent, old, []);
  for (const file of files) if (file.onDiffWith) await mustPass(job, diff, [file], file.onDiffWith);
  const untried = files.filter(({ isUntried }) => isUntried);
  for (const file of untried)
    if ((await runAlone(job, diff, file)).status !== "failed")
      throw badInput("does-not-load", `${file.name} does not fail on the diff as a test.`, writeIt(file));
  return true;
}

async function runAlone(job: JobContext, tree: Tree, { path, code }: MovedTest, edits: Edit[] = []): Promise<Outcome> {
  const options = { overlay: mutate(tree, edits).overlay, purpose: "save" };
  return (await job.stage("try save", () => runCheck(job, tree, { kind: "test", path, code }, options))).outcome;
}

const writeIt = ({ name }: MovedTest): string =>
  `Nothing was written. In the plan, replace \`lead: ${name}\` with a \`test\` at that path. Then verify and save that.`;

async function mustPass(job: JobContext, tree: Tree, files: MovedTest[], edits: Edit[]): Promise<void> {
  const refuse = (file: MovedTest, why: string): Error =>
    badInput(
      "does-not-load",
      `${file.name} does not work at ${file.path}: ${why}`,
      file.isUntried
        ? writeIt(file)
        : "Nothing was written. Change its path and imports in plan.yaml and verify again, or save it where it is.",
    );
  await resetUnlessKnown(tree);
  for (const file of files) {
    const problem = newFileProblem(tree.path, file.path);
    if (problem) throw refuse(file, `on the ${tree.side}, ${problem}`);
  }
  for (const file of files) {
    const outcome = await runAlone(job, tree, file, edits);
    if (outcome.status === "passed") continue;
    throw refuse(
      file,
      outcome.status === "failed"
        ? outcome.failure.message
        : outcome.status === "absent"
          ? outcome.reason
          : "it is skipped",
    );
  }
}
