// Which changed lines the generated tests never ran. No I/O.

import { isProductFile } from "../languages/file-roles.ts";
import { languageOf } from "../languages/list.ts";
import type { Coverage } from "../model/outcome.ts";
import type { ReviewedFile } from "../model/review.ts";

/** The source files in which the diff has new lines. */
export function measurable(files: ReviewedFile[]): ReviewedFile[] {
  return files.filter((file) => file.added > 0 && isProductFile(file.path));
}

/** Whether a run was measured to reach a changed line of the tree's own files. */
export function ranChangedLine(files: ReviewedFile[], coverage: Coverage = {}): boolean {
  return files.some(({ path, spans }) =>
    coverage[path]?.hit.some((line) => spans.some(({ diff: [from, length] }) => line >= from && line < from + length)),
  );
}

export interface Reach {
  unreached: { file: string; lines: number[] }[];
  /** Changed source files for which the runner gave no coverage. */
  notMeasured: string[];
  /** Those of them in which no valid test or lead is located either. */
  untouched: string[];
}

/** `reached` are the locations of tests and leads. */
export function reachOf(files: ReviewedFile[], coverage: Coverage = {}, reached: string[] = []): Reach {
  const sources = measurable(files);
  const unreached = sources.flatMap(({ path, spans }) => {
    const missed =
      coverage[path]?.missed.filter((line) =>
        spans.some(({ diff: [from, length] }) => line >= from && line < from + length),
      ) ?? [];
    return missed.length > 0 ? [{ file: path, lines: missed.sort((a, b) => a - b) }] : [];
  });
  const notMeasured = sources.map((file) => file.path).filter((path) => !coverage[path]);
  const untouched = notMeasured.filter(
    (path) => languageOf(path) && !reached.some((location) => location.startsWith(`${path}:`)),
  );
  return { unreached, notMeasured, untouched };
}
