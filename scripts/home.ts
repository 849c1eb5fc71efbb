// Where this skill's own files are. The compiled copy runs from another folder, so the launcher says.

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const HOME: string = process.env.JIT_REVIEW_HOME ?? resolve(fileURLToPath(import.meta.url), "../..");

/** A file that ships with the skill, by its path from the skill's root. */
export function shipped(path: string): string {
  return join(HOME, path);
}
