// Line coverage for Python with nothing installed, through a start-up hook that watches only the named files.

import { delimiter, join } from "node:path";
import type { Env } from "../../base/command.ts";
import { pathsIn } from "../../base/disk.ts";
import { copy, writeFile } from "../../base/files.ts";
import { shipped } from "../../base/home.ts";
import { readJson } from "../../base/read.ts";
import { mergeCoverage } from "../../model/line-coverage.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Measured, Meter, MeterRequest } from "../language.ts";
import type { Request, RunContext } from "../runner.ts";

interface Observer {
  env: Env;
  read(): Coverage | undefined;
}

export async function observeLines({ context, cover = [] }: Omit<Request, "files">): Promise<Observer | undefined> {
  const sources = cover.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return undefined;
  const folder = context.scratch();
  const read = (): Coverage | undefined => {
    const processes = recordsIn<Coverage>(folder, ".json");
    // A process that could not watch to its end leaves null.
    return processes.every(Boolean) ? mergeCoverage(processes) : undefined;
  };
  return { env: placeHook(context, folder, sources), read };
}

export function meter({ context, folder, cover }: MeterRequest): Meter {
  const read = async (): Promise<Measured[]> => [
    ...recordsIn<Coverage>(folder, ".json").flatMap((coverage) => (coverage ? { coverage } : [])),
    ...recordsIn<Measured[]>(folder, ".cases").flatMap((cases) => cases ?? []),
  ];
  return { env: placeHook(context, folder, cover), read };
}

function placeHook({ tree, env }: RunContext, folder: string, sources: string[]): Env {
  copy(shipped("scripts/languages/python/assets/jit_review_lines.py"), join(folder, "sitecustomize.py"));
  if (sources.length > 0) writeFile(join(folder, "files"), [tree, ...sources].join("\n"));
  return { PYTHONPATH: [env.PYTHONPATH, folder].filter(Boolean).join(delimiter) };
}

const recordsIn = <T>(folder: string, ending: string): (T | undefined)[] =>
  pathsIn(folder).flatMap((path) => (path.endsWith(ending) ? [readJson<T>(path)] : []));
