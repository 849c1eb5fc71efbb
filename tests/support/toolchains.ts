// Says which programs a test needs, so that it is skipped by name where one is missing, and fails in CI.

import { accessSync, constants } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import "./quick-starts.ts";

export const TOOLCHAINS = resolve(fileURLToPath(import.meta.url), "../../../.toolchains");

process.env.PATH = [join(TOOLCHAINS, "bin"), process.env.PATH].join(delimiter);

/** A program's full path, or undefined when it is not on PATH. */
export function which(program) {
  for (const folder of process.env.PATH.split(delimiter)) {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return join(folder, program);
    } catch {}
  }
  return undefined;
}

/** Options for `test` or `describe`. Under JIT_REVIEW_REQUIRE_TOOLCHAINS=1 a missing program fails the file. */
export function needs(...programs) {
  const missing = programs.filter((program) => !which(program));
  return missing.length === 0 ? {} : lacking(missing.join(", "));
}

/** The same for anything else that is known to be missing. */
export function lacking(what) {
  const reason = `needs ${what}`;
  if (process.env.JIT_REVIEW_REQUIRE_TOOLCHAINS === "1") throw new Error(`A test ${reason}, which CI must have.`);
  return { skip: reason };
}
