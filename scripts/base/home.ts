// Where this skill's own files are.

import { join } from "node:path";
import { HOME } from "./places.mjs";

export { HOME };

/** A file that ships with the skill, by its path from the skill's root. */
export function shipped(path: string): string {
  return join(HOME, path);
}
