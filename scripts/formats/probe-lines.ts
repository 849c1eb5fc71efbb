// Reads what a script observed: one JSON object a line, or the simpler lines of tabs that any language can write.

import { parseJson } from "../base/read.ts";
import type { Observation } from "../model/observation.ts";

export const MARK = "JIT-PROBE\t";

interface Line extends Omit<Observation, "status"> {
  status: Observation["status"] | "begin" | "cost";
  label: string;
  /** One of many inputs to one function, as opposed to a case that somebody named. */
  sweep?: boolean;
}

export interface Lines {
  /** By label. A label that repeats gets ` #2`, ` #3` and so on. */
  observations: Map<string, Observation>;
  /** The labels that belong to a sweep. */
  sweeps: Set<string>;
  /** The last call that began and has no result. */
  stoppedOn?: string;
  repeats: number;
  /** By label, the milliseconds that one timed call took. */
  costs: Map<string, number>;
  /** Lines that are not in the format. */
  malformed: string[];
}

function parseLine(line: string): Partial<Line> {
  if (line.startsWith("{")) return parseJson<Line>(line) ?? {};
  const [status, label, ...rest] = line.split("\t");
  return { status: status as Line["status"], label, text: rest.length > 0 ? rest.join("\t") : undefined };
}

/** Reads complete lines; what follows the last line break was cut short and is ignored. */
export function parseLines(written: string): Lines {
  const lines: Lines = { observations: new Map(), sweeps: new Set(), repeats: 0, costs: new Map(), malformed: [] };
  const counts = new Map<string, number>();
  const begun = new Set<string>();
  for (const raw of written.split(/\r?\n/).slice(0, -1)) {
    const line = raw.startsWith(MARK) ? raw.slice(MARK.length) : raw;
    const { status, label, text, parts, sweep } = parseLine(line);
    const isResult = status === "value" || status === "error" || status === "hang";
    if (status === "begin" && label !== undefined) begun.add(label);
    else if (status === "cost" && label !== undefined && Number(text) > 0) lines.costs.set(label, Number(text));
    else if (isResult && label !== undefined && text !== undefined) {
      begun.delete(label);
      let unique = label;
      while (lines.observations.has(unique)) {
        const count = (counts.get(label) ?? 1) + 1;
        counts.set(label, count);
        unique = `${label} #${count}`;
      }
      if (unique !== label) lines.repeats++;
      lines.observations.set(unique, { status, text, ...(parts && { parts }) });
      if (sweep) lines.sweeps.add(unique);
    } else if (line.trim()) lines.malformed.push(line.slice(0, 200));
  }
  return { ...lines, stoppedOn: [...begun].at(-1) };
}

/** The marked lines among a program's other output. */
export function markedLines(output: string): string {
  const marked = output.split("\n").filter((line) => line.includes(MARK));
  return marked.map((line) => `${line.slice(line.indexOf(MARK))}\n`).join("");
}
