// A tree of files as a value: changed in memory, written out and read back.

import { isUtf8 } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { badInput } from "../scripts/base/stop.ts";
import type { Changes } from "./scenario-schema.ts";

export type Files = Record<string, string>;

/** Starts the value of a file that is not text, before its bytes in base64. */
const BINARY = "\0base64:";

/** `source` names the changes in an error. */
export function changed(files: Files, changes: Changes, source: string): Files {
  const result = { ...files };
  for (const [path, change] of Object.entries(changes)) {
    if (change === null) delete result[path];
    else if (typeof change === "string") result[path] = change;
    else
      for (const { find, replace } of change) {
        const parts = (result[path] ?? "").split(find);
        if (parts.length !== 2)
          throw badInput(
            "invalid-scenario",
            `${source}: ${JSON.stringify(find)} is in ${path} ${parts.length - 1} times.`,
            "Each find must match exactly once.",
          );
        result[path] = parts.join(replace);
      }
  }
  return result;
}

/** Turns a folder that holds `before` into one that holds `files`, touching only what differs. */
export function writeTree(folder: string, files: Files, before: Files = {}): void {
  for (const path of Object.keys(before)) if (!(path in files)) rmSync(join(folder, path));
  for (const [path, text] of Object.entries(files)) {
    if (before[path] === text) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(
      join(folder, path),
      text.startsWith(BINARY) ? Buffer.from(text.slice(BINARY.length), "base64") : text,
    );
  }
}

export function readTree(folder: string): Files {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
      .map((path) => {
        const bytes = readFileSync(join(folder, path));
        return [path.replaceAll("\\", "/"), isUtf8(bytes) ? bytes.toString() : BINARY + bytes.toString("base64")];
      }),
  );
}
