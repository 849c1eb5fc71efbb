// Builds and merges line coverage, whatever measured it.

import type { Coverage } from "./outcome.ts";
import type { ReviewedFile } from "./review.ts";

export const isChangedLine = ({ spans }: ReviewedFile, line: number): boolean =>
  spans.some(({ diff: [from, length] }) => line >= from && line < from + length);

/** As file:line. */
export const changedLinesRun = (files: ReviewedFile[], coverage: Coverage = {}): string[] =>
  files.flatMap((file) =>
    (coverage[file.path]?.hit ?? []).filter((at) => isChangedLine(file, at)).map((at) => `${file.path}:${at}`),
  );

/** Files that were watched and never loaded have no lines at all, since only loading tells which of them count. */
export const neverLoaded = (paths: string[]): Coverage =>
  Object.fromEntries(paths.map((path) => [path, { hit: [], missed: [] }]));

/** The coverage of some lines that all ran, or all did not. */
export function linesThat(ran: boolean, path: string, lines: number[]): Coverage {
  return { [path]: { hit: ran ? lines : [], missed: ran ? [] : lines } };
}

/** A line is missed only if no part has it as hit. Undefined when no file was measured. */
export function mergeCoverage(parts: (Coverage | undefined)[]): Coverage | undefined {
  const files = new Map<string, { hit: Set<number>; missed: Set<number>; hasGap?: boolean }>();
  for (const [path, { hit, missed, hasGap }] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    const file = files.get(path) ?? { hit: new Set(), missed: new Set() };
    for (const line of hit) file.hit.add(line);
    for (const line of missed) file.missed.add(line);
    files.set(path, hasGap ? { ...file, hasGap } : file);
  }
  const sorted = (lines: Set<number>): number[] => [...lines].sort((a, b) => a - b);
  const merged = [...files].map(([path, { hit, missed, ...gap }]) => [
    path,
    { hit: sorted(hit), missed: sorted(missed).filter((line) => !hit.has(line)), ...gap },
  ]);
  return files.size > 0 ? Object.fromEntries(merged) : undefined;
}
