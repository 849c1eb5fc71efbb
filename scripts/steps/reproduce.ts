// Runs one verified test on the parent and on the diff, and shows all that it said.

import { clip, fenced, stepCommand } from "../base/text.ts";
import { SIDES, type Side } from "../model/change.ts";
import type { TestFile } from "../model/plan.ts";
import { openReview } from "../store/folder.ts";
import { requireResults, testNamed, verifiedTests } from "../store/verified.ts";
import { awaitJob, deadlineOf } from "../worker/await.ts";
import type { Lab, Ran } from "../worker/lab.ts";
import type { Output, Waiting } from "./step.ts";

const SIDE_ROOM = 3300;

export async function reproduce(path: string, name: string, options: Waiting): Promise<Output> {
  const review = openReview(path);
  const test = testNamed(verifiedTests(requireResults(review)), name);
  const input: TestFile = { name, path: test.path, code: test.code };
  const ran = await awaitJob<Record<Side, Ran>>(review.folder, "reproduce", input, deadlineOf(options));
  const lines = SIDES.map((side) => `${name} on the ${side}: ${describe(ran[side])}`);
  return { json: { name, ...ran }, text: [...lines, `Next: ${stepCommand("report", review.folder)}`].join("\n") };
}

export async function reproduceJob(lab: Lab, test: TestFile): Promise<Record<Side, Ran>> {
  const on = async (side: Side): Promise<Ran> => (await lab.run(lab.review.trees[side], [test])).get(test.name) as Ran;
  return lab.stage("reproduce", async () => {
    const parent = await on("parent");
    lab.limits.setPaced();
    return { parent, diff: await on("diff") };
  });
}

function describe({ outcome, log }: Ran): string {
  if (outcome.status === "absent") return `did not run: ${outcome.reason} (log: ${log})`;
  if (outcome.status !== "failed") return outcome.status;
  const { kind, message, detail } = outcome.failure;
  return `failed (${kind}; log: ${log})\n${fenced(clip([message, detail].filter(Boolean).join("\n\n"), SIDE_ROOM))}`;
}
