// A probe's result as short text, with the two sides' values one above the other.

import { count } from "../base/text.ts";
import type { Difference, ProbeResult } from "../evidence/probe.ts";
import { HANGS } from "../model/observation.ts";
import { cut, valueLines } from "./values.ts";

const MAX_CHARACTERS = 6000;
/** Tried in turn until the text fits: how many examples a group shows, and how long a value may be. */
const DENSITIES = [
  [5, 3000],
  [3, 3000],
  [2, 1400],
  [3, 400],
  [2, 300],
  [1, 200],
  [1, 60],
] as const;

type Summary = Omit<ProbeResult, "all">;

/** `all` are shown in place of the examples where they fit, which spares the reader the file. */
export function renderProbe(result: Summary, room: number = MAX_CHARACTERS, all: Difference[] = []): string {
  const limit = Math.min(room, MAX_CHARACTERS);
  const groups = result.groups.map((group) => ({ ...group, examples: all.filter(({ kind }) => kind === group.kind) }));
  let text = all.length > 0 ? rendered({ ...result, groups }, all.length, 300) : "";
  for (const [examples, width] of DENSITIES) {
    if (text && text.length <= limit) break;
    text = rendered(result, examples, width);
  }
  return text.slice(0, limit);
}

function rendered(
  { inputs, differences, equal, unsteady, failOnBoth, groups, warnings }: Summary,
  most: number,
  width: number,
): string {
  const dropped = unsteady > 0 ? ` Dropped as not deterministic: ${unsteady}.` : "";
  const lines = [`${count(differences, "difference")} in ${count(inputs, "input")}; ${equal} equal.${dropped}`];
  if (failOnBoth.length > 0)
    lines.push(`${failOnBoth.length} fail on both sides in the same way, so check that they test what you meant:`);
  for (const { label, error } of failOnBoth.slice(0, most * 5))
    lines.push(`- ${cut(label, 0, 80)}: ${cut(error, 0, 120)}`);
  if (failOnBoth.some(({ error }) => error === HANGS.text))
    lines.push("A jit_case may take 10 s, or as many as its third argument says.");
  for (const warning of warnings) lines.push(`Warning: ${cut(warning, 0, 800)}`);
  for (const { kind, count: members, functions, examples } of groups) {
    const shares = functions.map((each) => `${cut(each.name, 0, 30)} ${each.count}`).join(", ");
    lines.push("", `${kind}: ${members}${functions.length > 1 ? ` (${shares})` : ""}`);
    for (const example of examples.slice(0, most)) {
      lines.push(`- ${cut(example.label, 0, width)}`, ...valueLines(example, width));
    }
  }
  return lines.join("\n");
}
