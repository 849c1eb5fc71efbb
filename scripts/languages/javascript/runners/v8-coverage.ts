// Reads line coverage from the files that Node writes under NODE_V8_COVERAGE.

import { SourceMap, type SourceMapPayload } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pathsIn } from "../../../base/disk.ts";
import { readBytes, readJson } from "../../../base/read.ts";
import { mergeCoverage } from "../../../model/line-coverage.ts";
import type { Coverage } from "../../../model/outcome.ts";
import type { Request, Runner, RunResults } from "../../runner.ts";
import { isJavaScript, preloading } from "./common.ts";

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

export interface Script {
  url: string;
  scriptId?: string;
  functions: { ranges: Range[] }[];
  /** What ran, if not the file's own text. */
  text?: string;
}

interface Dump {
  result?: Script[];
  "source-map-cache"?: Record<string, { data?: SourceMapPayload; lineLengths?: number[] }>;
}

interface Source {
  file: string;
  lines: string[];
}

/** An offset in a script, and the line of source that has run if it has. */
export type Point = [offset: number, file: string, line: number];

const NO_CODE = /^\s*($|\/\/|\/\*|\*|[\])};,\s]+$)/;

/** By URL. */
export function sourcesIn(tree: string, cover: string[]): Map<string, Source> {
  const linesOf = (file: string): string[] => (readBytes(join(tree, file))?.toString() ?? "").split("\n");
  return new Map(cover.map((file) => [pathToFileURL(join(tree, file)).href, { file, lines: linesOf(file) }]));
}

export function plainPoints({ file, lines }: Source): Point[] {
  let next = 0;
  return lines.flatMap((text, line) => {
    const offset = next;
    next += text.length + 1;
    return NO_CODE.test(text)
      ? []
      : [...text.matchAll(/[\w"'`]+/g)].map(({ index }): Point => [offset + index, file, line + 1]);
  });
}

export function mappedPoints(
  data: SourceMapPayload,
  widths: number[],
  sourceOf: (name: string) => Source | undefined,
): Point[] {
  const map = new SourceMap(data);
  const points: Point[] = [];
  let offset = 0;
  for (const [line, width] of widths.entries()) {
    // From the line's end, each entry leads to the one before it.
    for (let column = width - 1; column >= 0; column--) {
      const entry = map.findEntry(line, column);
      if (!("originalLine" in entry) || entry.generatedLine !== line) break;
      column = entry.generatedColumn;
      const source = sourceOf(entry.originalSource);
      if (source && !NO_CODE.test(source.lines[entry.originalLine] ?? ""))
        points.push([offset + column, source.file, entry.originalLine + 1]);
    }
    offset += width + 1;
  }
  return points;
}

export function coverageAt(points: Point[], { functions }: Script): Coverage {
  const ranges = points.length > 0 ? functions.flatMap((each) => each.ranges) : [];
  const ran = new Uint8Array(ranges.reduce((most, { endOffset }) => Math.max(most, endOffset), 0));
  // Inner ranges override outer ones.
  ranges.sort((a, b) => b.endOffset - b.startOffset - (a.endOffset - a.startOffset));
  for (const { startOffset, endOffset, count } of ranges) ran.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  const lines: Coverage = {};
  for (const [offset, file, line] of points) {
    lines[file] ??= { hit: [], missed: [] };
    lines[file][ran[offset] ? "hit" : "missed"].push(line);
  }
  return mergeCoverage([lines]) ?? {};
}

function readDumps(folder: string, { context, cover = [] }: Omit<Request, "files">): Coverage {
  const sources = sourcesIn(context.tree, cover);
  const parts = pathsIn(folder).flatMap((path) => {
    const { result = [], "source-map-cache": maps = {} } = readJson<Dump>(path) ?? {};
    return result.map((script) => {
      const { data, lineLengths } = maps[script.url] ?? {};
      if (data && lineLengths && data.sources.some((each) => sources.has(each))) {
        const points = mappedPoints(data, lineLengths, (url) => sources.get(url));
        return coverageAt(points, script);
      }
      const source = sources.get(script.url);
      // With another length, a loader changed the text and the offsets mean nothing.
      const isPlain = source && source.lines.join("\n").length === script.functions[0]?.ranges[0]?.endOffset;
      return isPlain ? coverageAt(plainPoints(source), script) : undefined;
    });
  });
  return mergeCoverage(parts) ?? {};
}

/**
 * Adds the coverage of the Node processes that a run starts. A runner that `measuresItself` gives that of its own
 * processes. After a subprocess was killed, no line is known to have been missed.
 */
export async function runMeasured(request: Request, run: Runner["run"], measuresItself: boolean): Promise<RunResults> {
  const { context, invocation, cover = [] } = request;
  if (cover.length === 0) return run(request);
  const folder = context.scratch();
  const ours = { ...preloading(request, "subprocesses.cjs"), JIT_REVIEW_COVERAGE: folder };
  const env = { ...invocation.env, ...ours, ...(!measuresItself && { NODE_V8_COVERAGE: folder }) };
  const results = await run({ ...request, invocation: { ...invocation, env } });
  if (pathsIn(folder).some((path) => path.endsWith(".running"))) return { ...results, coverage: undefined };
  const coverage = readDumps(folder, request);
  if (!measuresItself) return { ...results, coverage };
  for (const [file, own] of Object.entries(results.coverage ?? {})) {
    const { hit = [], missed = own.missed } = coverage[file] ?? {};
    own.hit = [...new Set([...own.hit, ...hit])];
    own.missed = own.missed.filter((line) => missed.includes(line));
  }
  return results;
}

/** Completes a runner that lets Node load the project's files, so that Node can measure them. */
export const measuredByNode = (runner: Omit<Runner, "accepts">): Runner => ({
  ...runner,
  accepts: isJavaScript,
  run: (request) => runMeasured(request, runner.run, false),
  async observeSuite(request) {
    if (!request.cover?.length) return undefined;
    const folder = request.context.scratch();
    return { env: { NODE_V8_COVERAGE: folder }, read: () => readDumps(folder, request) };
  },
});
