// Stage 10, the usual end: stops the review's worker and removes every file of the review.

import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { locate, realPath } from "../base/authority.ts";
import { count } from "../base/text.ts";
import { hasReviewName, isReviewFolder, locateSpace, notAReview } from "../store/folder.ts";
import { closeReview } from "../worker/close.ts";
import type { Output } from "./step.ts";

export async function discard(path: string, options: { remember?: boolean }): Promise<Output> {
  const folder = resolve(path);
  const exists = Boolean(lstatSync(folder, { throwIfNoEntry: false }));
  if (exists ? !isReviewFolder(folder) : !hasReviewName(folder)) throw notAReview(path);
  const remembered = exists && options.remember ? (await import("./remember.ts")).remember(folder) : undefined;
  if (exists) {
    locate("review", realPath(folder));
    locateSpace(realPath(folder), "review");
    await closeReview(realPath(folder));
  }
  const said = exists ? "Discarded" : "Already gone:";
  return {
    json: { review: folder, discarded: true, remembered },
    text: `${said} ${folder}\n${remembered === undefined ? "" : `Remembered ${count(remembered, "finding")} for the next review of this branch.\n`}Next: nothing; the review is over. start begins another.`,
  };
}
