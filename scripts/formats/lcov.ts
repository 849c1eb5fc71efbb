// Reads line coverage from an LCOV report.

import { join, resolve } from "node:path";
import { readText } from "../base/read.ts";
import type { Coverage } from "../model/outcome.ts";

/** Coverage by the paths as the report has them. */
export function parseLcov(text: string): Map<string, Coverage[string]> {
  const records = text.split(/^SF:/m).slice(1);
  return new Map(
    records.map((record) => {
      const lines = (pattern: RegExp): number[] => [...record.matchAll(pattern)].map(([, line]) => Number(line));
      return [
        record.slice(0, record.indexOf("\n")),
        { hit: lines(/^DA:(\d+),[1-9]/gm), missed: lines(/^DA:(\d+),0/gm) },
      ];
    }),
  );
}

interface Measured {
  context: { tree: string };
  invocation: { cwd: string };
  cover?: string[];
}

/** The requested files' coverage from `lcov.info` in a folder. */
export function readLcov(folder: string, { context, invocation, cover = [] }: Measured): Coverage {
  const report = parseLcov(readText(join(folder, "lcov.info")) ?? "");
  const byPath = new Map([...report].map(([path, lines]) => [resolve(invocation.cwd, path), lines]));
  return Object.fromEntries(
    cover.map((file) => [file, byPath.get(join(context.tree, file))]).filter(([, lines]) => lines),
  );
}
