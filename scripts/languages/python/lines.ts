// Line coverage for Python with nothing installed, through a start-up hook that watches only the named files.

import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../../base/command.ts";
import { copy, writeFile } from "../../base/files.ts";
import { shipped } from "../../base/home.ts";
import { readJson } from "../../base/read.ts";
import { mergeCoverage } from "../../model/line-coverage.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Request } from "../runner.ts";

interface Observer {
  env: Env;
  read(): Coverage | undefined;
}

export async function observeLines({ context, cover = [] }: Omit<Request, "files">): Promise<Observer | undefined> {
  const sources = cover.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return undefined;
  const folder = context.scratch();
  copy(shipped("scripts/languages/python/assets/jit_review_lines.py"), join(folder, "sitecustomize.py"));
  writeFile(join(folder, "files"), [context.tree, ...sources].join("\n"));
  const read = (): Coverage | undefined => {
    const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
    // A process that could not watch to its end leaves null.
    const processes = names.map((name) => readJson<Coverage>(join(folder, name)));
    return processes.every(Boolean) ? mergeCoverage(processes) : undefined;
  };
  return { env: { PYTHONPATH: [context.env.PYTHONPATH, folder].filter(Boolean).join(delimiter) }, read };
}
