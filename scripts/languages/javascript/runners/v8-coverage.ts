// Reads line coverage from the files that Node writes under NODE_V8_COVERAGE.

import { SourceMap, type SourceMapPayload } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Env } from "../../../base/command.ts";
import { entriesOf } from "../../../base/disk.ts";
import { readBytes, readJson } from "../../../base/read.ts";
import { linesThat, mergeCoverage } from "../../../model/line-coverage.ts";
import type { Coverage } from "../../../model/outcome.ts";
import type { Request, Runner } from "../../runner.ts";
import { preloading } from "./common.ts";

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

interface Dump {
  result?: { url: string; functions: { ranges: Range[] }[] }[];
  "source-map-cache"?: Record<string, { data?: SourceMapPayload; lineLengths?: number[] }>;
}

const NO_CODE = /^\s*($|\/\/|\/\*|\*|[\])};,\s]+$)/;

/** Whether each character of a script ran. Inner ranges come later and override outer ones. */
function paint(ranges: Range[], length: number): Uint8Array {
  const ran = new Uint8Array(length);
  const widestFirst = ranges.toSorted((a, b) => b.endOffset - b.startOffset - (a.endOffset - a.startOffset));
  for (const { startOffset, endOffset, count } of widestFirst) ran.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  return ran;
}

/** `loaded` are the files that ran as they are. One that only a source map names may have come from an old build. */
export function readV8Coverage(
  folder: string,
  tree: string,
  cover: string[],
): { coverage: Coverage; loaded: string[] } {
  const linesOf = (file: string): string[] => (readBytes(join(tree, file))?.toString() ?? "").split("\n");
  const sources = new Map(cover.map((file) => [pathToFileURL(join(tree, file)).href, { file, lines: linesOf(file) }]));
  const parts: Coverage[] = [];
  const loaded = new Set<string>();
  const mark = (url: string, line: number, ran: boolean): void => {
    const source = sources.get(url);
    if (source && !NO_CODE.test(source.lines[line] ?? "")) parts.push(linesThat(ran, source.file, [line + 1]));
  };
  for (const { name } of entriesOf(folder)) {
    const dump = readJson<Dump>(join(folder, name));
    for (const { url, functions } of dump?.result ?? []) {
      const { data, lineLengths } = dump?.["source-map-cache"]?.[url] ?? {};
      const ranges = functions.flatMap((each) => each.ranges);
      const length = ranges[0]?.endOffset ?? 0;
      const source = sources.get(url);
      if (source) loaded.add(source.file);
      let offset = 0;
      if (data && lineLengths && data.sources.some((each) => sources.has(each))) {
        const [ran, map] = [paint(ranges, length), new SourceMap(data)];
        for (const [line, width] of lineLengths.entries()) {
          for (let column = 0; column < width; column++) {
            const entry = map.findEntry(line, column);
            if (!("originalLine" in entry) || entry.generatedLine !== line || entry.generatedColumn !== column)
              continue;
            mark(entry.originalSource, entry.originalLine, ran[offset + column] === 1);
          }
          offset += width + 1;
        }
      } else if (source?.lines.join("\n").length === length) {
        // With another length, a loader changed the text and the offsets mean nothing.
        const ran = paint(ranges, length);
        for (const [line, text] of source.lines.entries()) {
          mark(url, line, ran[offset + text.search(/\S|$/)] === 1);
          offset += text.length + 1;
        }
      }
    }
  }
  return { coverage: mergeCoverage(parts) ?? {}, loaded: [...loaded] };
}

/**
 * Adds the coverage of the Node processes that a run starts. A runner that `measuresItself` gives that of its own
 * processes. After a subprocess was killed, no line is known to have been missed.
 */
export function withCoverage(run: Runner["run"], { measuresItself = false } = {}): Runner["run"] {
  return async (request) => {
    const { context, invocation, cover = [] } = request;
    if (cover.length === 0) return run(request);
    const folder = context.scratch();
    const ours = { ...preloading(request, "subprocesses.cjs"), JIT_REVIEW_COVERAGE: folder };
    const env = { ...invocation.env, ...ours, ...(!measuresItself && { NODE_V8_COVERAGE: folder }) };
    const results = await run({ ...request, invocation: { ...invocation, env } });
    if (entriesOf(folder).some(({ name }) => name.endsWith(".running"))) return { ...results, coverage: undefined };
    const { coverage } = readV8Coverage(folder, context.tree, cover);
    if (!measuresItself) return { ...results, coverage };
    for (const [file, own] of Object.entries(results.coverage ?? {})) {
      const { hit = [], missed = own.missed } = coverage[file] ?? {};
      Object.assign(own, {
        hit: [...new Set([...own.hit, ...hit])],
        missed: own.missed.filter((line) => missed.includes(line)),
      });
    }
    return results;
  };
}

/** Records the declared command's coverage, for any runner that lets Node load the project's files. */
export async function observeV8({
  context,
  cover,
}: Omit<Request, "files">): Promise<{ env: Env; read(): Coverage } | undefined> {
  if (!cover?.length) return undefined;
  const folder = context.scratch();
  return { env: { NODE_V8_COVERAGE: folder }, read: () => readV8Coverage(folder, context.tree, cover).coverage };
}
