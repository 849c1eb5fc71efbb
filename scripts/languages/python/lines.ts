// Line coverage for Python with nothing installed, through a start-up hook that watches only the named files.

import { delimiter, join } from "node:path";
import type { Env } from "../../base/command.ts";
import { copy, writeFile } from "../../base/files.ts";
import { shipped } from "../../base/home.ts";
import { readBytes } from "../../base/read.ts";
import { linesThat, mergeCoverage } from "../../model/line-coverage.ts";
import type { Coverage } from "../../model/outcome.ts";
import type { Measured, Meter, MeterRequest } from "../language.ts";
import type { Request } from "../runner.ts";

/** Before Python 3.12 every call costs a little, and a whole suite's coverage is not worth slowing it for. */
const MAX_CALLS_IN_SUITE = 2_000_000;

interface Observer {
  env: Env;
  read(): Coverage | undefined;
}

export function observeLines({ context, cover = [] }: Omit<Request, "files">, maxCalls?: number): Observer | undefined {
  const sources = cover.filter((path) => path.endsWith(".py"));
  if (sources.length === 0) return undefined;
  const folder = context.scratch();
  const read = (): Coverage | undefined => {
    const coverage = mergeCoverage(recordsIn(folder, sources).map((each) => each.coverage));
    return Object.values(coverage ?? {}).some(({ hasGap }) => hasGap) ? undefined : coverage;
  };
  return { env: placeHook({ context, folder, cover: sources, linesOf: () => [] }, maxCalls), read };
}

export const observeSuite = async (request: Omit<Request, "files">): Promise<Observer | undefined> =>
  observeLines(request, MAX_CALLS_IN_SUITE);

export function meter(request: MeterRequest): Meter {
  return { env: placeHook(request), read: async () => recordsIn(request.folder, request.cover) };
}

function placeHook(request: Omit<MeterRequest, "changed" | "isBuilt" | "commands">, maxCalls: number = Infinity): Env {
  const { context, folder, cover, linesOf } = request;
  copy(shipped("scripts/languages/python/assets/jit_review_lines.py"), join(folder, "sitecustomize.py"));
  const entries = cover.map((path) => `${linesOf(path).join(" ")}\t${join(context.tree, path)}`);
  if (cover.length > 0) writeFile(join(folder, "files"), [maxCalls, ...entries].join("\n"));
  return { PYTHONPATH: [context.env.PYTHONPATH, folder].filter(Boolean).join(delimiter) };
}

/** An entry of the log is `gap`, or a case's label in hexadecimal, a file's number and lines that ran. */
function recordsIn(folder: string, sources: string[]): Measured[] {
  const textOf = (name: string): string | undefined => readBytes(join(folder, name))?.toString();
  const entries = new Set(textOf("log")?.match(/.+(?=\n)/g));
  const hasGap = entries.delete("gap");
  const watched = sources.flatMap((path, number): Measured[] => {
    const statements = textOf(`${number}.statements`);
    const missed = statements?.match(/\d+/g)?.map(Number) ?? [];
    return statements === undefined ? [] : [{ coverage: { [path]: { hit: [], missed, hasGap } } }];
  });
  const ran = [...entries].map((entry): Measured => {
    const [label, number, ...lines] = entry.split(" ");
    const coverage = linesThat(true, sources[Number(number)] ?? "", lines.map(Number));
    return { label: label ? Buffer.from(label, "hex").toString() : undefined, coverage };
  });
  return [...watched, ...ran];
}
