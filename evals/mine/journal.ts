// Remembers each finished piece of work in a file, so that a command which was killed goes on where it was.

import { appendFileSync } from "node:fs";
import { parseJson, readText } from "../../scripts/base/read.ts";

export type Remember = <T>(key: string, work: () => Promise<T>) => Promise<T>;

export function openJournal(file: string): Remember {
  // A kill can cut the last line short.
  const lines = (readText(file) ?? "").split("\n").map((line) => parseJson<[string, unknown]>(line));
  const known = new Map(lines.filter((entry) => entry !== undefined));
  return async <T>(key: string, work: () => Promise<T>): Promise<T> => {
    if (!known.has(key)) {
      known.set(key, await work());
      appendFileSync(file, `\n${JSON.stringify([key, known.get(key)])}`);
    }
    return known.get(key) as T;
  };
}
