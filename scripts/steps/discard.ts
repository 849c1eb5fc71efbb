// Stage 10, the usual end: stops the review's worker and removes every file of the review.

import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { locate, realPath } from "../base/authority.ts";
import { hasReviewName, isReviewFolder, notAReview } from "../store/folder.ts";
import { closeReview } from "../worker/close.ts";
import type { Output } from "./step.ts";

export async function discard(path: string): Promise<Output> {
  const folder = resolve(path);
  const exists = Boolean(lstatSync(folder, { throwIfNoEntry: false }));
  if (exists ? !isReviewFolder(folder) : !hasReviewName(folder)) throw notAReview(path);
  if (exists) {
    locate("review", folder);
    await closeReview(realPath(folder));
  }
  const said = exists ? "Discarded" : "Already gone:";
  return {
    json: { review: folder, discarded: true },
    text: `${said} ${folder}\nNext: nothing; the review is over. start begins another.`,
  };
}
