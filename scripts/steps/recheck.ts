// Runs the catching tests and the project's suite on a snapshot of the working tree as it is now, to see whether a fix holds.

import { masked } from "../base/secrets.ts";
import { wordNotes } from "../render/notes.ts";
import { headlineOf } from "../render/summary.ts";
import { openReview } from "../store/folder.ts";
import { requireResults } from "../store/verified.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitLeads, awaitProofs } from "./ask.ts";
import { buildReport } from "./report/build.ts";
import { currentHistory, statusOutput } from "./status.ts";
import type { Output, Waiting } from "./step.ts";

export async function recheck(path: string, options: Waiting): Promise<Output> {
  const review = openReview(path);
  const deadline = deadlineOf(options);
  await awaitProofs(review, deadline);
  const { planHash } = requireResults(review);
  await awaitLeads(review, "all", deadline);
  const notes = await ask(review.folder, "recheck", { planHash }, deadline);
  const { json, text } = statusOutput(review, currentHistory(review), wordNotes(notes));
  const report = masked(buildReport(review));
  return { json: { ...json, answer: report.answer }, text: `${headlineOf(report)}\n${text}` };
}
