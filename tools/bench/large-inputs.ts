// The processor time of work that must stay linear: the brief of a large diff, and the comparison of a large probe.

import { buildBrief } from "../../scripts/evidence/brief/index.ts";
import { importGraph } from "../../scripts/evidence/import-graph.ts";
import { compare } from "../../scripts/evidence/probe.ts";
import { parseLines } from "../../scripts/formats/probe-lines.ts";
import type { Row } from "./row.ts";

const many = <T>(length: number, each: (n: number) => T): T[] => Array.from({ length }, (_, n) => each(n));
const counted = (n: number): string => n.toLocaleString("en-US");

async function secondsOf(action: () => unknown): Promise<number> {
  const began = process.cpuUsage();
  await action();
  return process.cpuUsage(began).user / 1e6;
}

export async function benchBrief(functions: number, trackedFiles: number): Promise<Row> {
  const line = (n: number, value: number): string => `export function f${n}() { return ${value}; }`;
  const code = (value: number): string => many(functions, (n) => line(n, value)).join("\n");
  const hunks = many(functions, (n) => ({
    parentLine: n + 1,
    diffLine: n + 1,
    removed: [line(n, 1)],
    added: [line(n, 2)],
    context: "",
  }));
  const kind = { status: "modified" as const, binary: false, generated: false, submodule: false };
  const file = { path: "a.js", ...kind, added: functions, removed: functions, hunks };
  const texts = new Map([[file, { parent: code(1), diff: code(2) }]]);
  const tracked = many(trackedFiles, (n) => `pkg/${n % 500}/m${n}${n % 4 ? "" : ".spec"}.js`);
  const value = await secondsOf(() => {
    const graph = importGraph(tracked, new Map([[file.path, code(2)]]), [file]);
    return buildBrief({ files: [file], texts, graph, runners: async () => ["vitest"] });
  });
  const detail = `${counted(functions)} changed functions among ${counted(trackedFiles)} files`;
  return { measure: "a brief, in processor seconds", value, goal: 6, detail };
}

export async function benchComparison(observations: number): Promise<Row> {
  const side = (result: (n: number) => number): Parameters<typeof compare>[0] => {
    const lines = parseLines(many(observations, (n) => `value\tf(${n})\t${result(n)}\n`).join(""));
    const run = { ...lines, written: "", ms: 0, tree: "", ending: "finished" as const, output: "", log: "log" };
    return [run, run];
  };
  const [parent, diff] = [side((n) => n), side((n) => n + (n % 2))];
  const value = await secondsOf(() => compare(parent, diff));
  const detail = `${counted(observations)} observations, half of which differ`;
  return { measure: "a probe's comparison, in processor seconds", value, goal: 2, detail };
}
