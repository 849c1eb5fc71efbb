// Reads the hunks of a patch made with no context lines.

import type { Hunk } from "../model/change.ts";

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Hunks by the file's path on the diff, or on the parent when it was deleted. */
export function parseHunks(patch: string): Map<string, Hunk[]> {
  const byPath = new Map<string, Hunk[]>();
  const lines = patch.split("\n").filter((line) => !line.startsWith("\\ "));
  let path = "";
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (/^(---|\+\+\+) /.test(line) && line.slice(4) !== "/dev/null") path = unquote(line.slice(4)).slice(2);
    const header = HEADER.exec(line);
    if (!header) continue;
    // Going by the header's counts keeps a removed `-- comment` from reading as a file name.
    const take = (length: string | undefined): string[] => {
      const from = at + 1;
      at += Number(length ?? 1);
      return lines.slice(from, at + 1).map((each) => each.slice(1).replace(/\r$/, ""));
    };
    const hunks = byPath.get(path) ?? [];
    hunks.push({
      parentLine: Number(header[1]),
      removed: take(header[2]),
      diffLine: Number(header[3]),
      added: take(header[4]),
      context: header[5] ?? "",
    });
    byPath.set(path, hunks);
  }
  return byPath;
}

/** Git ends a name that has a space with a tab, and quotes odd ones as C does. */
function unquote(text: string): string {
  const name = text.replace(/\t$/, "");
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
