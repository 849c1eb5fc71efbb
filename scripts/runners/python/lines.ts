// Line coverage for Python with nothing installed, through a start-up hook that watches only the named files.

import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { copy, writeFile } from "../../guard/files.ts";
import { readJson } from "../../guard/read.ts";
import { shipped } from "../../home.ts";
import type { Coverage, Env, Request } from "../runner.ts";

/** What one process left. */
interface Measured {
  whole: boolean;
  files: Record<string, { lines: number[]; hit: number[] }>;
}

interface Observer {
  env: Env;
  read(): Coverage | undefined;
}

export async function observeLines({ site, cover = [] }: Omit<Request, "files">): Promise<Observer | undefined> {
  const sources = cover.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return undefined;
  const folder = site.scratch();
  copy(shipped("scripts/runners/python/jit_review_lines.py"), join(folder, "sitecustomize.py"));
  writeFile(join(folder, "files"), sources.map((path) => join(site.tree, path)).join("\n"));
  const read = (): Coverage | undefined => {
    const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
    const processes = names.map((name) => readJson<Measured>(join(folder, name)));
    if (processes.length === 0 || !processes.every((each) => each?.whole)) return undefined;
    const coverage: Coverage = {};
    for (const path of sources) {
      const seen = processes.flatMap((each) => each?.files[join(site.tree, path)] ?? []);
      const hit = new Set(seen.flatMap((each) => each.hit));
      const lines = [...new Set(seen.flatMap((each) => each.lines))].sort((a, b) => a - b);
      if (seen.length === 0) continue;
      coverage[path] = { hit: lines.filter((line) => hit.has(line)), missed: lines.filter((line) => !hit.has(line)) };
    }
    return coverage;
  };
  return { env: { PYTHONPATH: [site.env.PYTHONPATH, folder].filter(Boolean).join(delimiter) }, read };
}
