// Runs one verified test on the parent and on the diff, and shows all that it said.

import { masked } from "../base/secrets.ts";
import { clip, fenced, stepCommand } from "../base/text.ts";
import type { Reproduced } from "../jobs/reproduce.ts";
import { openReview } from "../store/folder.ts";
import { testNamed, verifiedTests } from "../store/verified.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitProofs } from "./ask.ts";
import type { Output, Waiting } from "./step.ts";

const SIDE_ROOM = 3300;
const PLACES = { parent: "on the parent", diff: "on the diff", fixed: "with the fix" };

export async function reproduce(path: string, name: string, options: Waiting): Promise<Output> {
  const review = openReview(path);
  await awaitProofs(review, deadlineOf(options));
  const { check, promise, fix } = testNamed(verifiedTests(review), name);
  const ran = masked(await ask(review.folder, "reproduce", { check, promise, fix }, deadlineOf(options)));
  const lines = Object.entries(ran).map(
    ([place, each]) => `${name} ${PLACES[place as keyof typeof ran]}: ${describe(each)}`,
  );
  return { json: { name, ...ran }, text: [...lines, `Next: ${stepCommand("report", review.folder)}`].join("\n") };
}

function describe({ outcome, log }: Reproduced): string {
  if (outcome.status === "absent") return `did not run: ${outcome.reason} (log: ${log})`;
  if (outcome.status !== "failed") return outcome.status;
  const { kind, message, detail } = outcome.failure;
  return `failed (${kind}; log: ${log})\n${fenced(clip([message, detail].filter(Boolean).join("\n\n"), SIDE_ROOM))}`;
}
