// Reads line coverage from an LCOV report.

import { join, resolve } from "node:path";
import { readText } from "../base/read.ts";
import type { Request } from "../languages/runner.ts";
import type { Coverage } from "../model/outcome.ts";

/** Coverage by the paths as the report has them. */
export function parseLcov(text: string): Map<string, Coverage[string]> {
  const files = new Map<string, Coverage[string]>();
  let current: Coverage[string] | undefined;
  for (const line of text.split("\n")) {
    const [, number, count] = /^DA:(\d+),(\d+)/.exec(line) ?? [];
    if (number) current?.[Number(count) > 0 ? "hit" : "missed"].push(Number(number));
    else if (line.startsWith("SF:")) {
      current = { hit: [], missed: [] };
      files.set(line.slice("SF:".length), current);
    }
  }
  return files;
}

/** The requested files' coverage from `lcov.info` in a folder. */
export function readLcov(folder: string, { context, invocation, cover = [] }: Omit<Request, "files">): Coverage {
  const wanted = new Map(cover.map((file) => [join(context.tree, file), file]));
  const measured = [...parseLcov(readText(join(folder, "lcov.info")) ?? "")];
  return Object.fromEntries(
    measured.flatMap(([path, lines]) => {
      const file = wanted.get(resolve(invocation.cwd, path));
      return file ? [[file, lines]] : [];
    }),
  );
}
