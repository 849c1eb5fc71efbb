// Runs the catching tests on a snapshot of the working tree as it is now, to see whether a fix holds.

import { wordNotes } from "../render/notes.ts";
import { openReview } from "../store/folder.ts";
import { requireResults } from "../store/verified.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask } from "./ask.ts";
import { currentHistory, statusOutput } from "./status.ts";
import type { Output, Waiting } from "./step.ts";

export async function recheck(path: string, options: Waiting): Promise<Output> {
  const review = openReview(path);
  const { planHash } = requireResults(review);
  const notes = await ask(review.folder, "recheck", { planHash }, deadlineOf(options));
  return statusOutput(review, currentHistory(review), wordNotes(notes));
}
