// A probe's result as short text, with the two sides' values one above the other.

import { count } from "../base/text.ts";
import type { Difference, ProbeResult } from "../evidence/probe.ts";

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

function rendered({ inputs, differences, unsteady, groups, warnings }: Summary, most: number, width: number): string {
  const dropped = unsteady > 0 ? ` Dropped as not deterministic: ${unsteady}.` : "";
  const lines = [`${count(differences, "difference")} in ${count(inputs, "input")}.${dropped}`];
  for (const warning of warnings) lines.push(`Warning: ${cut(warning, 0, 800)}`);
  for (const { kind, count: members, functions, examples } of groups) {
    const shares = functions.map((each) => `${cut(each.name, 0, 30)} ${each.count}`).join(", ");
    lines.push("", `${kind}: ${members}${functions.length > 1 ? ` (${shares})` : ""}`);
    for (const { label, parent, diff } of examples.slice(0, most)) {
      lines.push(`- ${cut(label, 0, width)}`, ...sideBySide(parent, diff, width));
    }
  }
  return lines.join("\n");
}

/** Two long values are both shown from shortly before they part. */
export function sideBySide(parent: string, diff: string, width: number): string[] {
  const from =
    Math.max(parent.length, diff.length) > width ? Math.max(0, firstDifference(parent, diff) - (width >> 2)) : 0;
  return [`    parent: ${cut(parent, from, width)}`, `    diff:   ${cut(diff, from, width)}`];
}

function firstDifference(one: string, other: string): number {
  let index = 0;
  while (index < one.length && one[index] === other[index]) index++;
  return index;
}

function cut(text: string, from: number, width: number): string {
  return `${from > 0 ? "…" : ""}${text.slice(from, from + width)}${from + width < text.length ? "…" : ""}`;
}
