// The brief as short text for an agent.

import { clip, fenced } from "../base/text.ts";
import { hasNewSignature } from "../evidence/brief/clues.ts";
import type { Use } from "../evidence/brief/functions.ts";
import type { Brief, ChangedFunction } from "../evidence/brief/index.ts";
import { indexBy } from "../languages/links.ts";

const ROOM_FOR_NOTE = 70;
const EXCERPT_SHARE = 0.3;
const QUOTED_USES = 3;

export function renderBrief(brief: Brief, maxCharacters: number): string {
  const full = maxCharacters === Number.POSITIVE_INFINITY;
  const place = brief.hasSource ? [`New tests go at a path like ${brief.testPath}`] : [];
  const unrelated = brief.neighbourImports ? "" : " (no test was found that imports the changed file)";
  if (brief.hasSource && brief.neighbour) place.push(`Test to imitate: ${brief.neighbour}${unrelated}`);
  if (brief.hasSource && brief.neighbourExcerpt && brief.neighbourExcerpt.length < maxCharacters * EXCERPT_SHARE)
    place.push(fenced(brief.neighbourExcerpt));
  const coverage =
    brief.coverage === "measured" ? "least covered by the parent's suite first" : "coverage not measured";
  const title = `Changed functions (${coverage}):`;
  const entries = brief.functions.map((each) => functionEntry(each, full));
  const shown = fitting(entries, maxCharacters - [title, ...place].join("\n\n").length);
  const left = entries.length - shown.length;
  return [
    shown.length > 0 && [title, ...shown].join("\n"),
    left > 0 && `${left} more ${left === 1 ? "entry is" : "entries are"} left out here.`,
    place.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** One that is too long makes way for those after it. */
function fitting(entries: string[], maxCharacters: number): string[] {
  let room = maxCharacters - ROOM_FOR_NOTE;
  return entries.filter(({ length }) => {
    const fits = length + 2 <= room;
    if (fits) room -= length + 2;
    return fits;
  });
}

/** As many as fit whole; empty when none does. */
export function renderNearby(nearby: Use[], maxCharacters: number): string {
  const entries = nearby.map(({ path, line, text }) => `${path}:${line}\n${text}`);
  const shown = fitting(entries, maxCharacters);
  return shown.length > 0
    ? `Unchanged code that the change uses, is called by, or shares names with:\n${fenced(shown.join("\n\n"))}`
    : "";
}

function functionEntry(each: ChangedFunction, full: boolean): string {
  const lines = each.from === each.to ? each.from : `${each.from}-${each.to}`;
  const notes = [
    each.status === "removed" ? "removed; lines on the parent" : each.status === "added" ? "new" : "",
    each.coverage ? `${each.coverage.hit} of ${each.coverage.total} lines covered` : "",
  ].filter(Boolean);
  const signature = each.signature && each.signature.length > 100 && !full ? "(…)" : (each.signature ?? "");
  const entry = [`- ${each.name}${signature} ${each.path}:${lines}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`];
  if (hasNewSignature(each)) entry.push(`  was: ${each.name}${clip(each.parent?.signature ?? "", 240)}`);
  const listed = (uses: Use[]): string => {
    const quoted = full ? uses : uses.slice(0, QUOTED_USES);
    const others = indexBy(uses.slice(quoted.length), ({ path }) => [path]);
    const places = [...others].map(([path, own]) => `${path}:${own.map(({ line }) => line).join(",")}`);
    return [
      ...quoted.map(({ path, line, text }) => `${path}:${line}  ${full ? text : clip(text, 90)}`),
      places.join(" "),
    ]
      .map((line) => line && `\n    ${line}`)
      .join("");
  };
  const more = each.callerCount - each.callers.length;
  if (each.callers.length > 0) entry.push(`  callers${more > 0 ? ` (and ${more} more)` : ""}:${listed(each.callers)}`);
  if (each.namesakes.length > 0 && (full || each.callers.length === 0))
    entry.push(`  by name only, so perhaps another function:${listed(each.namesakes)}`);
  if (each.tests.length > 0) entry.push(`  tests: ${each.tests.join(", ")}`);
  return entry.join("\n");
}
