// Edits a file by unique match, keeping every other byte, whatever its encoding and line ends.

import { closest } from "fastest-levenshtein";
import { escapeRegExp } from "../base/text.ts";

export interface Edit {
  file: string;
  find: string;
  replace: string;
}

export interface Excerpt {
  line: number;
  text: string;
}

export type EditResult = { applied: Buffer } | { applied?: undefined; matches: Excerpt[]; nearest?: Excerpt };

const MAX_MATCHES = 50;
const MAX_COMPARED = 200;

export function applyEdit(content: Buffer, { find, replace }: Pick<Edit, "find" | "replace">): EditResult {
  // Latin-1 maps each byte to one character and back, so bytes that are no UTF-8 survive.
  const text = content.toString("latin1");
  const isUtf8 = Buffer.from(content.toString()).equals(content);
  const asBytes = (part: string): string => (isUtf8 ? Buffer.from(part).toString("latin1") : part);
  const source = escapeRegExp(asBytes(find)).replace(/\r?\n/g, "(?:\\r\\n|(?<!\\r)\\n)");
  const pattern = new RegExp(source, "g");
  const found: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match && found.length < MAX_MATCHES; match = pattern.exec(text)) {
    found.push(match);
    // Overlapping matches are ambiguous too.
    pattern.lastIndex = match.index + 1;
  }
  const [only] = found;
  if (only && found.length === 1) {
    const inserted = asBytes(text.includes("\r\n") ? replace.replace(/\r?\n/g, "\r\n") : replace);
    return {
      applied: Buffer.from(text.slice(0, only.index) + inserted + text.slice(only.index + only[0].length), "latin1"),
    };
  }
  const lines = content
    .toString(isUtf8 ? "utf8" : "latin1")
    .split("\n")
    .map((line) => line.trim().slice(0, MAX_COMPARED));
  const excerpt = (line: number): Excerpt => ({ line, text: lines[line - 1] ?? "" });
  if (only) return { matches: found.map((match) => excerpt(text.slice(0, match.index).split("\n").length)) };
  return { matches: [], nearest: excerpt(nearestLine(lines, find) + 1) };
}

/** `find` is often a part of a line, so each line is compared from every word on, at the length of `find`. */
function nearestLine(lines: string[], find: string): number {
  const wanted = (find.trim().split("\n")[0] ?? "").slice(0, MAX_COMPARED);
  const lineOf = new Map<string, number>([["", 0]]);
  for (const [index, line] of lines.entries()) {
    for (const word of line.matchAll(/\w+|[^\w\s]/g)) {
      const part = line.slice(word.index, word.index + wanted.length);
      if (!lineOf.has(part)) lineOf.set(part, index);
    }
  }
  return lineOf.get(closest(wanted, [...lineOf.keys()])) ?? 0;
}
