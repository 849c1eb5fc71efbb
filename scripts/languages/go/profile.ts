// Reads Go's cover profile, which names files by import path.

import { dirname, join, posix } from "node:path";
import { readText } from "../../base/read.ts";
import type { Coverage } from "../../model/outcome.ts";
import { fromRoot, nearestWith } from "../units.ts";

/** The Go sources among these paths, by the names that a profile gives them. */
export function importNames(tree: string, paths: string[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const path of paths.filter((each) => each.endsWith(".go") && !each.endsWith("_test.go"))) {
    const root = nearestWith(tree, dirname(join(tree, path)), "go.mod");
    const module = root && /^module\s+"?([^\s"]+)/m.exec(readText(join(root, "go.mod")) ?? "")?.[1];
    if (root && module) names.set(posix.join(module, fromRoot(root, join(tree, path))), path);
  }
  return names;
}

export function parseProfile(profile: string, names: Map<string, string>): Coverage {
  const files = new Map<string, Map<number, boolean>>();
  for (const [, name = "", first, last, count] of profile.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/gm)) {
    const path = names.get(name);
    if (path === undefined) continue;
    const lines = files.get(path) ?? new Map<number, boolean>();
    for (let line = Number(first); line <= Number(last); line++) lines.set(line, lines.get(line) || count !== "0");
    files.set(path, lines);
  }
  const where = (lines: Map<number, boolean>, ran: boolean): number[] =>
    [...lines.keys()].filter((line) => lines.get(line) === ran).sort((a, b) => a - b);
  return Object.fromEntries(
    [...files].map(([path, lines]) => [path, { hit: where(lines, true), missed: where(lines, false) }]),
  );
}
