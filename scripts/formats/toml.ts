// Reads values from a project's TOML files.

import { parse } from "smol-toml";
import { attempt } from "../base/disk.ts";
import { readText } from "../base/read.ts";

/** The value under these keys in a TOML file, or undefined when the file or a key is missing or malformed. */
export function tomlAt(file: string, ...keys: string[]): unknown {
  const document = attempt(() => parse(readText(file) ?? ""));
  return valueAt(document, ...keys);
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((held, key) => (held as Record<string, unknown> | undefined)?.[key], value);
}
