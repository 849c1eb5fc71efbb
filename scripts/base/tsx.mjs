// Finds the skill's own tsx, which lets a probe import TypeScript in a project that has no loader.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { findDependencies, HOME } from "./places.mjs";

/** The folder that tsx resolves from. A self-contained copy keeps it beside the compiled scripts. */
export function tsxHome() {
  return findDependencies() ?? join(HOME, ".compiled");
}

/** The URL to pass to `node --import`, if tsx is there. */
export function findTsx() {
  try {
    return pathToFileURL(createRequire(join(tsxHome(), "package.json")).resolve("tsx")).href;
  } catch {
    return undefined;
  }
}
