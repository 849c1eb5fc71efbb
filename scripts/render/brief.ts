// The brief as short text for an agent.

import type { Brief, ChangedFunction, Clue } from "../evidence/brief/index.ts";

const ROOM_FOR_NOTE = 70;

export function renderBrief(brief: Brief, maxCharacters: number): string {
  const full = maxCharacters === Number.POSITIVE_INFINITY;
  const place = [`New tests go at a path like ${brief.testPath}`];
  if (brief.neighbour) place.push(`Test to imitate: ${brief.neighbour}`);
  const coverage =
    brief.coverage === "measured" ? "least covered by the parent's suite first" : "coverage not measured";
  const sections = [
    { title: `Changed functions (${coverage}):`, entries: brief.functions.map((each) => functionEntry(each, full)) },
    { title: "Clues:", entries: brief.clues.map(clueEntry) },
  ].map((section) => ({ ...section, shown: 0 }));

  // The sections take turns, so that a long one cannot crowd out the other.
  let room = maxCharacters - ROOM_FOR_NOTE - [...place, ...sections.map(({ title }) => title)].join("\n\n").length;
  for (let turn = 0; sections.some(({ shown }) => shown === turn); turn++) {
    for (const section of sections) {
      const entry = section.entries[turn];
      if (section.shown !== turn || entry === undefined || entry.length >= room) continue;
      room -= entry.length + 1;
      section.shown++;
    }
  }
  const blocks = sections.flatMap(({ title, entries, shown }) =>
    shown ? [title, ...entries.slice(0, shown)].join("\n") : [],
  );
  const left = sections.reduce((sum, { entries, shown }) => sum + entries.length - shown, 0);
  const note = left > 0 ? [`${left} more ${left === 1 ? "entry is" : "entries are"} left out here.`] : [];
  return [...blocks, ...note, place.join("\n")].join("\n\n").slice(0, maxCharacters);
}

function functionEntry(each: ChangedFunction, full: boolean): string {
  const lines = each.from === each.to ? each.from : `${each.from}-${each.to}`;
  const notes = [
    each.status === "removed" ? "removed; lines on the parent" : each.status === "added" ? "new" : "",
    each.coverage ? `${each.coverage.hit} of ${each.coverage.total} lines covered` : "",
  ].filter(Boolean);
  const signature = each.signature && each.signature.length > 100 && !full ? "(…)" : (each.signature ?? "");
  const entry = [`- ${each.name}${signature} ${each.path}:${lines}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`];
  const callers = each.callers.slice(0, full ? undefined : 3);
  const listed = callers.map(({ path, line, text }) => (full ? `\n    ${path}:${line}  ${text}` : ` ${path}:${line}`));
  const more = each.callerCount - callers.length;
  if (callers.length > 0) entry.push(`  callers:${listed.join(full ? "" : ",")}${more > 0 ? ` (${more} more)` : ""}`);
  if (each.tests.length > 0) entry.push(`  tests: ${each.tests.slice(0, full ? undefined : 3).join(", ")}`);
  return entry.join("\n");
}

function clueEntry({ kind, path, line, before, after }: Clue): string {
  const entry = [`- ${kind}: ${path}:${line}${after === undefined ? " (on the parent)" : ""}`];
  if (before !== undefined) entry.push(`    was: ${before}`);
  if (after !== undefined) entry.push(`    now: ${after}`);
  return entry.join("\n");
}
