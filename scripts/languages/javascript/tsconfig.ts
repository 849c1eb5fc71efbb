// Reads a TypeScript project's settings, with those that it inherits.

import { parseTsconfig, type TsConfigJson } from "get-tsconfig";
import { attempt } from "../../base/disk.ts";
import { readConfig } from "./scripts/packages.ts";

/** When what it extends is not installed, only the file's own settings. */
export function readTsconfig(path: string): TsConfigJson {
  return attempt(() => parseTsconfig(path)) ?? readConfig<TsConfigJson>(path) ?? {};
}
