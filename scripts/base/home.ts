// Where this skill's own files are, and its tsx, which lets a probe import TypeScript in a project that has no loader.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { attempt } from "./disk.ts";
import { findDependencies, HOME } from "./places.mjs";

export { HOME };

/** A file that ships with the skill, by its path from the skill's root. */
export function shipped(path: string): string {
  return join(HOME, path);
}

/** The folder that tsx resolves from. A self-contained copy keeps it beside the compiled scripts. */
export function tsxHome(): string {
  return findDependencies() ?? shipped(".compiled");
}

/** The URL to pass to `node --import`, if tsx is there. */
export function findTsx(): string | undefined {
  return attempt(() => pathToFileURL(createRequire(join(tsxHome(), "package.json")).resolve("tsx")).href);
}
