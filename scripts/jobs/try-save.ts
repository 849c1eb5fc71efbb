// Writes the tests of cases, and tries tests at the places where the user wants them saved.

import { holdsSecret, masked } from "../base/secrets.ts";
import type { CasePlace } from "../evidence/case-place.ts";
import type { CheckOf } from "../model/check.ts";
import type { Outcome } from "../model/outcome.ts";
import type { TestFile } from "../model/plan.ts";
import type { Tree } from "../model/review.ts";
import { runCheck } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { Edit } from "../trees/edit.ts";
import { mutate } from "../trees/mutant.ts";
import { newFileProblem } from "../trees/paths.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import { caseTests } from "./save/from-case.ts";

export interface MovedTest extends TestFile {
  /** For a test of new code, which cannot pass on the parent: the edits with which it passes on the diff. */
  onDiffWith?: Edit[];
  /** It is written from a lead, and has not run anywhere yet. */
  isUntried?: boolean;
  /** Words for its right result, where no run has given that. */
  should?: string;
  /** The case that its code is still to be written from. */
  from?: [CheckOf<"case">, CasePlace];
}

/** A test's code, or why it cannot be saved. */
export type Tried = { code: string } | { problem: string; isSecret?: boolean };

export const wouldLeak = ({ code, isUntried }: MovedTest): boolean =>
  isUntried ? holdsSecret(code) : masked(code) !== code;

export async function trySaveJob(job: JobContext, files: MovedTest[]): Promise<Tried[]> {
  const all: Tried[] = [];
  for (const file of files) {
    const { from, path } = file;
    let tried: Tried | undefined;
    for (const code of from ? await caseTests(job, from[0], { ...from[1], path }) : [file.code]) {
      const isSecret = wouldLeak({ ...file, code });
      const problem = isSecret ? "it would hold a secret" : await problemOf(job, { ...file, code });
      tried = problem ? (tried ?? { problem, isSecret }) : { code };
      if (!problem) break;
    }
    all.push(tried ?? { problem: "its set-up or its value cannot be written as code" });
  }
  return all;
}

/** A test's imports are relative to its place, so at a new one it has to pass again where it did. */
async function problemOf(job: JobContext, file: MovedTest): Promise<string | undefined> {
  const { parent, diff } = job.review.trees;
  const tree = file.onDiffWith ? diff : parent;
  await resetUnlessKnown(tree);
  const taken = newFileProblem(tree.path, file.path);
  if (taken) return `on the ${tree.side}, ${taken}`;
  const outcome = await runAlone(job, tree, file, file.onDiffWith);
  if (outcome.status === "failed") return outcome.failure.message;
  if (outcome.status !== "passed") return outcome.status === "absent" ? outcome.reason : "it is skipped";
  if (file.isUntried && (await runAlone(job, diff, file)).status !== "failed") return "it does not fail on the diff";
  return undefined;
}

async function runAlone(job: JobContext, tree: Tree, { path, code }: MovedTest, edits: Edit[] = []): Promise<Outcome> {
  const options = { overlay: edits.length > 0 ? mutate(tree, edits).overlay : undefined, purpose: "save" };
  return (await job.stage("try save", () => runCheck(job, tree, { kind: "test", path, code }, options))).outcome;
}
