// Where a difference comes from, as far as can be told without undoing anything. No I/O.

import { escapeRegExp } from "../base/text.ts";
import { countsAsSource, isTestFile } from "../languages/file-roles.ts";
import type { Place } from "../model/lead.ts";
import { changedLinesRun } from "../model/line-coverage.ts";
import type { Coverage } from "../model/outcome.ts";
import type { ReviewedFile } from "../model/review.ts";

const ONE_EDIT_LINES = 3;

export const isOneEdit = ({ added, removed, spans }: ReviewedFile): boolean =>
  spans.length === 1 && Math.max(added, removed) <= ONE_EDIT_LINES;

export function suspicion(file: ReviewedFile, text: string): number {
  const isEdited = countsAsSource(file) && file.status === "modified";
  // A program may well print the name of a README.
  const isNamed = (countsAsSource(file) || isTestFile(file.path)) && text.includes(file.path);
  return Number(!isTestFile(file.path)) * 4 + Number(isNamed) * 2 + Number(isEdited);
}

/** Unlike a changed line, this may be the one beside a deletion. */
const isAtEdit = ({ spans }: ReviewedFile, line: number): boolean =>
  spans.some(({ diff: [from, length] }) => line >= from && line < from + Math.max(1, length));

export interface LinesRun {
  /** The changed lines that the case ran by itself, the most telling first. */
  lines?: string[];
  /** That of the whole script. */
  coverage?: Coverage;
}

/** `text` is a failure with its stack. */
export function likelyPlace(files: ReviewedFile[], text: string, { lines = [], coverage = {} }: LinesRun = {}): Place {
  // Of files that are alike, one that ran comes before one that was not measured, and that before one that did not run.
  const ran = ({ path }: ReviewedFile): number => (coverage[path] ? Number(coverage[path].hit.length > 0) - 0.5 : 0);
  const score = (file: ReviewedFile): number => suspicion(file, text) + ran(file);
  const sorted = files.toSorted((one, other) => score(other) - score(one));
  for (const file of sorted.filter(countsAsSource)) {
    const frames = text.matchAll(new RegExp(`(?<![\\w.-])${escapeRegExp(file.path)}(?::|", line )(\\d+)`, "g"));
    const line = [...frames].map(([, number]) => Number(number)).find((each) => isAtEdit(file, each));
    if (line) return { location: `${file.path}:${line}`, locatedBy: "stack" };
  }
  const own = lines.find((place) => files.some(({ path }) => place.startsWith(`${path}:`)));
  if (own) return { location: own, locatedBy: "guess" };
  const reached = sorted.flatMap((file) =>
    file.spans.flatMap((span) => changedLinesRun([{ ...file, spans: [span] }], coverage).slice(0, 1)),
  );
  if (reached[0]) return { location: reached[0], locatedBy: "guess", ...(reached[1] && { fileOnly: true }) };
  const best = sorted[0] as ReviewedFile;
  const location = `${best.path}:${Math.max(1, best.spans[0]?.diff[0] ?? 1)}`;
  const isAlone = sorted.filter(countsAsSource).length === 1 && isOneEdit(best);
  return { location, locatedBy: "guess", ...(!isAlone && { fileOnly: true }) };
}
