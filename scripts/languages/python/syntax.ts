// The grammar.

import type { Syntax } from "../language.ts";

/** The grammar loses its way after some valid code, such as `with a as (b, c):`, and then ends functions early. */
function lastLine(lines: string[], first: number): number {
  const indent = lines[first - 1]?.search(/\S/) ?? 0;
  let [last, inString] = [first, false];
  for (let at = first; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (!inString && /^\s*(#|$)/.test(line)) continue;
    if (!inString && line.search(/\S/) <= indent && !/^\s*[)\]}]/.test(line)) break;
    if (line.split(/"""|'''/).length % 2 === 0) inString = !inString;
    last = at + 1;
  }
  return last;
}

export const syntax: Syntax = {
  lastLine,
  parser: async () => (await import("@lezer/python")).parser,
};
