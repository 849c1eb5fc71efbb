// Reads Go's cover profile, which names files by import path.

import { dirname, join, posix } from "node:path";
import { readText } from "../../base/read.ts";
import { linesThat, mergeCoverage } from "../../model/line-coverage.ts";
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
  const blocks = [...profile.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/gm)];
  const parts = blocks.map(([, name = "", first, last, count]) => {
    const path = names.get(name);
    const lines = Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at);
    return path ? linesThat(count !== "0", path, lines) : undefined;
  });
  return mergeCoverage(parts) ?? {};
}
