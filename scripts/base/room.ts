// Notices a full disk. Git and test runners often fail on one without saying so, which must not read as a verdict.

import { statfsSync } from "node:fs";

const LEAST_BYTES = 1024 * 1024;

/** Throws, as a write would, when the disk that holds this folder is full or nearly so. */
export function requireRoom(folder: string): void {
  const { bavail, bfree, bsize, blocks, files, ffree } = statfsSync(folder);
  const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
  // Some file systems count neither blocks nor files.
  if ((blocks > 0 && free < LEAST_BYTES) || (files > 0 && ffree === 0))
    throw new Error(`No space left on device for ${folder}`);
}
