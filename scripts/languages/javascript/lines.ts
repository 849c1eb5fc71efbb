// Measures which lines a probe's Node processes run, also through a loader or a build with source maps.

import type { SourceMapPayload } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { entryAt, pathsIn } from "../../base/disk.ts";
import { writeFile } from "../../base/files.ts";
import { parseJson, readBytes } from "../../base/read.ts";
import { neverLoaded } from "../../model/line-coverage.ts";
import type { Meter, MeterRequest } from "../language.ts";
import { fromRoot } from "../units.ts";
import { asset } from "./runners/common.ts";
import { coverageAt, mappedPoints, type Point, plainPoints, type Script, sourcesIn } from "./runners/v8-coverage.ts";

const BUILT = /^(.*\/)?(dist|lib|build|out)\//;
const textAt = (path: string): string => readBytes(path)?.toString() ?? "";

export function meter({ context: { tree, env }, folder, cover, isBuilt }: MeterRequest): Meter {
  if (cover.length > 0)
    writeFile(join(folder, "node-files"), JSON.stringify([tree, ...cover.map((file) => join(tree, file))]));
  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(asset("lines.cjs"))}`.trim();

  const read: Meter["read"] = async () => {
    const sources = sourcesIn(tree, cover);
    /** The folders of builds that ran, and cannot be traced to today's sources. */
    const untraced = new Set<string>();
    const loaded = new Set<string | undefined>();
    const pointsOf = ({ url, text }: Script): Point[] => {
      const [path, own] = [fileURLToPath(url), sources.get(url)];
      loaded.add(own?.file);
      if (own && text === undefined) return plainPoints(own);
      const code = text ?? textAt(path);
      const { map, base } = sourceMapOf(code, path);
      const named = (map?.sources ?? []).map((name, at) => {
        if (own) return map?.sources.length === 1 ? own : undefined;
        const full = name.startsWith("file:") ? name : pathToFileURL(resolve(base, map?.sourceRoot ?? "", name)).href;
        const [source, content] = [sources.get(full), map?.sourcesContent?.[at]];
        if (!source) return undefined;
        loaded.add(source.file);
        const isNewer = (entryAt(path)?.mtimeMs ?? 0) > (entryAt(join(tree, source.file))?.mtimeMs ?? 0);
        return (content ? content === source.lines.join("\n") : isBuilt && isNewer) ? source : undefined;
      });
      const output = !own && !map?.sources.some((name) => !name.includes("://")) && BUILT.exec(relative(tree, path));
      if (output) untraced.add(output[0]);
      const widths = code.split("\n").map(({ length }) => length);
      return map && named.some(Boolean) ? mappedPoints(map, widths, (name) => named[map.sources.indexOf(name)]) : [];
    };

    const known = new Map<string, Point[]>();
    const parts = pathsIn(folder)
      .filter((path) => path.endsWith(".v8"))
      .flatMap((path) => {
        const inProcess = new Map<string | undefined, Point[]>();
        return textAt(path)
          .split("\n")
          .flatMap((line) => parseJson<{ label?: string; result: Script[]; copied: string[] }>(line) ?? [])
          .flatMap(({ label, result, copied }) => [
            ...copied.map((path) => ({ coverage: { [fromRoot(tree, path)]: { hit: [], missed: [], hasGap: true } } })),
            ...result.map((script) => {
              const key = script.url + (script.text ?? "");
              const points = inProcess.get(script.scriptId) ?? known.get(key) ?? pointsOf(script);
              if (!inProcess.has(script.scriptId)) known.set(key, points);
              inProcess.set(script.scriptId, points);
              return { label, coverage: coverageAt(points, script) };
            }),
          ]);
      });
    const unloaded = cover.filter((file) => !loaded.has(file) && [...untraced].every((each) => file.startsWith(each)));
    return parts.length > 0 ? [...parts, { coverage: neverLoaded(unloaded) }] : [];
  };
  return { env: { NODE_OPTIONS, JIT_REVIEW_LINES: folder }, read };
}

/** `base` is the folder from which the map names its sources. */
function sourceMapOf(code: string, path: string): { map?: SourceMapPayload; base: string } {
  const link = [...code.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1] ?? "";
  const inline = /^data:.*?base64,(.*)/.exec(link)?.[1];
  const file = inline || !link ? path : resolve(dirname(path), link);
  const map = parseJson<SourceMapPayload>(inline ? Buffer.from(inline, "base64").toString() : link && textAt(file));
  return { map: map?.sources ? map : undefined, base: dirname(file) };
}
