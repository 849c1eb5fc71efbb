// Line coverage for Python with nothing installed, through a start-up hook that watches only the named files.

import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../../base/command.ts";
import { copy, writeFile } from "../../base/files.ts";
import { shipped } from "../../base/home.ts";
import { readJson } from "../../base/read.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Request } from "../runner.ts";

/** What one process left. */
interface Measured {
  whole: boolean;
  files: Record<string, { lines: number[]; hit: number[] }>;
}

interface Observer {
  env: Env;
  read(): Coverage | undefined;
}

export async function observeLines({ context, cover = [] }: Omit<Request, "files">): Promise<Observer | undefined> {
  const sources = cover.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return undefined;
  const folder = context.scratch();
  copy(shipped("scripts/languages/python/assets/jit_review_lines.py"), join(folder, "sitecustomize.py"));
  writeFile(join(folder, "files"), sources.map((path) => join(context.tree, path)).join("\n"));
  const read = (): Coverage | undefined => {
    const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
    const processes = names.map((name) => readJson<Measured>(join(folder, name)));
    if (processes.length === 0 || !processes.every((each) => each?.whole)) return undefined;
    const coverage: Coverage = {};
    for (const path of sources) {
      const seen = processes.flatMap((each) => each?.files[join(context.tree, path)] ?? []);
      const hit = new Set(seen.flatMap((each) => each.hit));
      const lines = [...new Set(seen.flatMap((each) => each.lines))].sort((a, b) => a - b);
      if (seen.length === 0) continue;
      coverage[path] = { hit: lines.filter((line) => hit.has(line)), missed: lines.filter((line) => !hit.has(line)) };
    }
    return coverage;
  };
  return { env: { PYTHONPATH: [context.env.PYTHONPATH, folder].filter(Boolean).join(delimiter) }, read };
}
