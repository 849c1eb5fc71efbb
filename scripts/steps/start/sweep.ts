// Removes reviews that nobody came back to.

import { statSync } from "node:fs";
import { locate } from "../../base/authority.ts";
import { listFolders, locateSpace } from "../../store/folder.ts";
import { closeReview } from "../../worker/close.ts";
import { lockHolder } from "../../worker/lock.ts";

/** Every step that takes the lock changes the folder, and so resets its age. */
const ABANDONED_AFTER_MS = 7 * 24 * 60 * 60_000;

export async function sweep(): Promise<void> {
  for (const folder of listFolders()) {
    try {
      if (Date.now() - statSync(folder).mtimeMs < ABANDONED_AFTER_MS || lockHolder(folder)) continue;
      locate("abandoned-review", folder);
      locateSpace(folder, "abandoned-review");
      await closeReview(folder);
    } catch {
      // Another start may be sweeping it too, and this review does not depend on it.
    }
  }
}
