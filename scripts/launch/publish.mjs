// Fills a cache folder so that racing processes, and readers, only ever see it whole.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** Has `fill` write into a draft folder, which then takes the name. Old neighbours are removed. */
export async function publish(folder, fill) {
  if (existsSync(folder)) return folder;
  const parent = dirname(folder);
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent)) {
    const stat = statSync(join(parent, name), { throwIfNoEntry: false });
    if (stat && Date.now() - stat.mtimeMs > KEEP_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    await fill(draft);
    renameSync(draft, folder);
  } catch (error) {
    // Losing the race is fine: the winner made the same thing.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
