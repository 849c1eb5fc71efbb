// The line format in which a probe reports what it observed.

export const MARK = "JIT-PROBE\t";

export interface Observation {
  status: "value" | "error";
  text: string;
}

export interface Lines {
  /** By label. A label that repeats gets ` #2`, ` #3` and so on. */
  observations: Map<string, Observation>;
  /** The last call that began and has no result. */
  stoppedOn?: string;
  repeats: number;
  /** By label, the milliseconds that one timed call took. */
  costs: Map<string, number>;
  /** Lines that are not in the format. */
  malformed: string[];
}

/** Reads complete lines; what follows the last line break was cut short and is ignored. */
export function parseLines(text: string): Lines {
  const lines: Lines = { observations: new Map(), repeats: 0, costs: new Map(), malformed: [] };
  const counts = new Map<string, number>();
  const begun = new Set<string>();
  for (const raw of text.split(/\r?\n/).slice(0, -1)) {
    const line = raw.startsWith(MARK) ? raw.slice(MARK.length) : raw;
    const [status, label, ...rest] = line.split("\t");
    if (status === "begin" && label !== undefined) begun.add(label);
    else if (status === "cost" && label !== undefined && Number(rest[0]) > 0) lines.costs.set(label, Number(rest[0]));
    else if ((status === "value" || status === "error") && label !== undefined && rest.length > 0) {
      begun.delete(label);
      let unique = label;
      while (lines.observations.has(unique)) {
        const count = (counts.get(label) ?? 1) + 1;
        counts.set(label, count);
        unique = `${label} #${count}`;
      }
      if (unique !== label) lines.repeats++;
      lines.observations.set(unique, { status, text: rest.join("\t") });
    } else if (line.trim()) lines.malformed.push(line.slice(0, 200));
  }
  return { ...lines, stoppedOn: [...begun].at(-1) };
}

/** The marked lines among a program's other output. */
export function markedLines(output: string): string {
  const marked = output.split("\n").filter((line) => line.includes(MARK));
  return marked.map((line) => `${line.slice(line.indexOf(MARK))}\n`).join("");
}
