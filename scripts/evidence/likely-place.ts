// Where a difference comes from, as far as can be told without undoing anything. No I/O.

import { escapeRegExp } from "../base/text.ts";
import { countsAsSource, isTestFile } from "../languages/file-roles.ts";
import type { Place } from "../model/lead.ts";
import type { ReviewedFile } from "../model/review.ts";

const ONE_EDIT_LINES = 3;

export const isOneEdit = ({ added, removed, spans }: ReviewedFile): boolean =>
  spans.length === 1 && Math.max(added, removed) <= ONE_EDIT_LINES;

export function suspicion(file: ReviewedFile, text: string): number {
  const isEdited = countsAsSource(file) && file.status === "modified";
  return Number(!isTestFile(file.path)) * 4 + Number(text.includes(file.path)) * 2 + Number(isEdited);
}

const isChanged = ({ spans }: ReviewedFile, line: number): boolean =>
  spans.some(({ diff: [from, length] }) => line >= from && line < from + Math.max(1, length));

/** `text` is a failure with its stack. `linesRun` are changed lines that the case ran, the most telling first. */
export function likelyPlace(files: ReviewedFile[], text: string, linesRun: string[] = []): Place {
  const sorted = files.toSorted((one, other) => suspicion(other, text) - suspicion(one, text));
  for (const file of sorted.filter(countsAsSource)) {
    const frames = text.matchAll(new RegExp(`(?<![\\w.-])${escapeRegExp(file.path)}(?::|", line )(\\d+)`, "g"));
    const line = [...frames].map(([, number]) => Number(number)).find((each) => isChanged(file, each));
    if (line) return { location: `${file.path}:${line}`, locatedBy: "stack" };
  }
  const ran = linesRun.find((place) => files.some(({ path }) => place.startsWith(`${path}:`)));
  if (ran) return { location: ran, locatedBy: "guess" };
  const best = sorted[0] as ReviewedFile;
  const location = `${best.path}:${Math.max(1, best.spans[0]?.diff[0] ?? 1)}`;
  const isAlone = sorted.filter(countsAsSource).length === 1 && isOneEdit(best);
  return { location, locatedBy: "guess", ...(!isAlone && { fileOnly: true }) };
}
