// Tells a guard that was removed from one that went elsewhere in the diff.

import { distance } from "fastest-levenshtein";

export const GUARD: RegExp =
  /^(\} )?(else )?(if|unless|guard|elif)\b|^(assert|throw|raise|require\()|^(return|next) .*\b(if|unless)\b/;

/** The share of its characters in which a guard may differ from its successor. */
const ALIKE = 0.4;
const MAX_COMPARED = 200;

/** What a guard tests, without its layout and what follows on its line. */
export function conditionOf(line: string): string {
  const text = line.replace(/^(\} )?(else |el)?if\b|[\s;]/g, "").replaceAll("'", '"');
  let depth = 0;
  const end = [...text].findIndex((mark) => (mark === "(" ? ++depth : mark === ")" ? --depth : depth) === 0);
  return text.startsWith("(") && end > 0 && !/^ ?[^\w{]/.test(text.slice(end + 1))
    ? text.slice(1, end)
    : text.replace(/[:{]$/, "");
}

/** The new guard that is most like a removed one, if any is like it. */
export function successorOf<Line extends { text: string }>(removed: Line, added: Line[]): Line | undefined {
  const condition = conditionOf(removed.text);
  return added
    .slice(0, MAX_COMPARED)
    .map((line) => ({ line, apart: distance(condition, conditionOf(line.text)) }))
    .filter(({ apart }) => apart <= ALIKE * condition.length)
    .sort((a, b) => a.apart - b.apart)[0]?.line;
}
