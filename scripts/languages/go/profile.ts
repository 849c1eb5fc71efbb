// Reads Go's cover profile, which names files by import path.

import { dirname, join, posix } from "node:path";
import { pathsIn } from "../../base/disk.ts";
import { readBytes, readText } from "../../base/read.ts";
import { linesThat, mergeCoverage, neverLoaded } from "../../model/line-coverage.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Meter, MeterRequest } from "../language.ts";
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
  return mergeCoverage([...parts, neverLoaded([...names.values()])]) ?? {};
}

/** Programs are compiled with `-cover` in every run, so the sides behave alike and the build cache serves them all. */
export function meter({ context, folder, changed, cover }: MeterRequest): Meter {
  const packages = new Set([...importNames(context.tree, changed).keys()].map(posix.dirname));
  const profile = join(folder, "cover.out");
  const read: Meter["read"] = async () => {
    if (pathsIn(folder).some((path) => path.includes("covcounters.")))
      await context.exec({
        argv: ["go", "tool", "covdata", "textfmt", `-i=${folder}`, `-o=${profile}`],
        cwd: context.tree,
        role: "support",
      });
    const text = readBytes(profile)?.toString();
    return text ? [{ coverage: parseProfile(text, importNames(context.tree, cover)) }] : [];
  };
  return { env: { GOCOVERDIR: folder, JIT_GO_COVER: `-coverpkg=${[...packages].join(",")}` }, read };
}
