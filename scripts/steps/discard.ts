// Stage 10, the usual end: stops the review's worker and removes every file of the review.

import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { locate } from "../guard/authority.ts";
import { remove } from "../guard/files.ts";
import { hasReviewName, isReviewFolder, notAReview, removeFolder } from "../review/folder.ts";
import { endWorker } from "../worker/groups.ts";
import { lockHolder } from "../worker/lock.ts";
import type { Output } from "./step.ts";

/** Time for a worker in another process namespace to see that its lock is gone. */
const NOTICE_MS = 1500;

export async function discard(path: string): Promise<Output> {
  const folder = resolve(path);
  const exists = Boolean(lstatSync(folder, { throwIfNoEntry: false }));
  if (exists ? !isReviewFolder(folder) : !hasReviewName(folder)) throw notAReview(path);
  if (exists) {
    locate("review", folder);
    // Without the scope, a waiting step cannot start another worker.
    remove(join(folder, "scope.json"));
    await endWorker(folder);
    if (lockHolder(folder)) {
      remove(join(folder, "lock"));
      await sleep(NOTICE_MS);
    }
    removeFolder(folder);
  }
  const said = exists ? "Discarded" : "Already gone:";
  return {
    json: { review: folder, discarded: true },
    text: `${said} ${folder}\nNext: nothing; the review is over. start begins another.`,
  };
}
