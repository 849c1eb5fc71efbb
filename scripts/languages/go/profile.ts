// Reads Go's cover profile, which names files by import path.

import { basename, dirname, join, posix } from "node:path";
import { pathsIn } from "../../base/disk.ts";
import { readBytes, readText } from "../../base/read.ts";
import { linesThat, mergeCoverage, neverLoaded } from "../../model/line-coverage.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Measured, Meter, MeterRequest } from "../language.ts";
import { fromRoot, nearestWith } from "../units.ts";

/** Starting `go` takes longer than the tool does, so it is asked once where the tool is. The first call builds it. */
const TO_PROFILES = `go tool covdata textfmt -i="$1" -o="$1/cover.out" && shift && [ $# -gt 0 ] && tool=$(go tool -n covdata) &&
  for each; do "$tool" textfmt -i="$each" -o="$each/cover.out"; done`;

/** A program that the agent compiles records no lines. */
const COMPILES = /\bgo\s+(-C\s+\S+\s+)?(build|run|install|test)\b|(^|[;&|({]|['"] +['"])\s*make(?![\w-])/m;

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

export function readProfile(file: string, names: Map<string, string>): Coverage | undefined {
  const profile = readBytes(file)?.toString();
  if (!profile) return undefined;
  const blocks = [...profile.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/gm)];
  const parts = blocks.map(([, name = "", first, last, count]) => {
    const path = names.get(name);
    const lines = Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at);
    return path ? linesThat(count !== "0", path, lines) : undefined;
  });
  return mergeCoverage([...parts, neverLoaded([...names.values()])]);
}

/** Programs are compiled with `-cover` in every run, so the sides behave alike and the build cache serves them all. */
export function meter({ context, folder, changed, cover, commands }: MeterRequest): Meter {
  const packages = new Set([...importNames(context.tree, changed).keys()].map(posix.dirname));
  const read: Meter["read"] = async () => {
    const folders = [folder, ...pathsIn(folder).filter((path) => basename(path).startsWith("case-"))];
    const counted = folders.filter((each) => pathsIn(each).some((path) => path.includes("covcounters.")));
    if (counted.length > 0)
      await context.exec({ argv: ["sh", "-c", TO_PROFILES, "sh", ...counted], cwd: context.tree, role: "support" });
    const names = importNames(context.tree, cover);
    const parts = folders.flatMap((each): Measured | [] => {
      const coverage = readProfile(join(each, "cover.out"), names);
      return coverage ? { label: each === folder ? undefined : /\d+$/.exec(each)?.[0], coverage } : [];
    });
    const gaps = Object.fromEntries(cover.map((path) => [path, { hit: [], missed: [], hasGap: true }]));
    return COMPILES.test(commands) ? [...parts, { coverage: gaps }] : parts;
  };
  const env = { GOCOVERDIR: folder, JIT_GO_LINES: folder, JIT_GO_COVER: `-coverpkg=${[...packages].join(",")}` };
  return { env, read };
}
