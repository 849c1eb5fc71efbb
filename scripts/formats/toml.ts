// Reads values from a project's TOML files.

import { parse } from "smol-toml";
import { attempt } from "../base/disk.ts";
import { readText } from "../base/read.ts";

/** The value under these keys in a TOML file, or undefined when the file or a key is missing or malformed. */
export function tomlAt(file: string, ...keys: string[]): unknown {
  return valueAt(parseToml(readText(file) ?? ""), ...keys);
}

export function parseToml(text: string): Record<string, unknown> | undefined {
  return attempt(() => parse(text));
}

/** The fields at any depth whose names match, with their values. Empty ones are left out. */
export function fieldsNamed(value: unknown, pattern: RegExp): unknown[] {
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([name, held]) =>
    pattern.test(name) && Object.keys(held ?? {}).length > 0 ? [[name, held]] : fieldsNamed(held, pattern),
  );
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((held, key) => (held as Record<string, unknown> | undefined)?.[key], value);
}
