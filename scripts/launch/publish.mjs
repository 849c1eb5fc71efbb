// Fills a cache folder so that racing processes, and readers, only ever see it whole.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** Returns a draft folder, `commit` to give it its name, and `drop` to call in any case. */
export function draftOf(folder) {
  const parent = dirname(folder);
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent)) {
    const stat = statSync(join(parent, name), { throwIfNoEntry: false });
    if (stat && Date.now() - stat.mtimeMs > KEEP_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
  const path = mkdtempSync(`${folder}.draft-`);
  return {
    path,
    commit() {
      try {
        renameSync(path, folder);
      } catch (error) {
        // Losing the race is fine: the winner made the same thing.
        if (!existsSync(folder)) throw error;
      }
    },
    drop: () => rmSync(path, { recursive: true, force: true }),
  };
}
