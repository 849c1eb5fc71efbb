// The parts of a diff that can be undone by themselves: its files, their hunks, and a hunk's single lines.

import { readBytes } from "../base/read.ts";
import { isTestFile } from "../languages/file-roles.ts";
import { isProse } from "../model/file-kinds.ts";
import type { Review, ReviewedFile, Tree } from "../model/review.ts";
import type { Overlay } from "./overlay.ts";
import { takenFrom } from "./overlay.ts";
import { asBuilt } from "./reset.ts";

type Span = ReviewedFile["spans"][number];

export interface Part {
  file: ReviewedFile;
  /** Absent for the whole file. */
  span?: Span;
}

export function partsOfDiff(files: ReviewedFile[]): Part[] {
  return files.filter(({ path }) => !isTestFile(path) && !isProse(path)).map((file) => ({ file }));
}

/** The smaller parts that make up this one; none when it cannot be split. */
export function splitPart({ file, span }: Part): Part[] {
  if (!span) {
    const isEdit = file.status === "modified" && !file.binary && !file.submodule;
    const hunks = isEdit ? file.spans.map((each) => ({ file, span: each })) : [];
    return hunks.length === 1 ? hunks.flatMap(splitPart) : hunks;
  }
  const [[from, removed], [to, added]] = [span.parent, span.diff];
  if (removed !== added || added === 1) return [];
  return Array.from({ length: added }, (_, at) => ({ file, span: { parent: [from + at, 1], diff: [to + at, 1] } }));
}

/** As file:line. */
export function placeOfPart({ file, span = file.spans[0] }: Part): string {
  return `${file.path}:${Math.max(1, span?.diff[0] ?? 1)}`;
}

/** What to lay over the diff's tree so that this part is as on the parent. */
export function undone({ parent, diff }: Review["trees"], { file, span }: Part): Overlay {
  if (!span) return takenFrom(parent, [file.path, ...(file.oldPath ? [file.oldPath] : [])]);
  const linesIn = (tree: Tree): string[] =>
    (readBytes(asBuilt(tree, file.path))?.toString("latin1") ?? "").split(/(?<=\n)/);
  const indexOf = ([line, length]: Span["diff"]): number => (length === 0 ? line : line - 1);
  const before = linesIn(parent).slice(indexOf(span.parent), indexOf(span.parent) + span.parent[1]);
  const lines = linesIn(diff).toSpliced(indexOf(span.diff), span.diff[1], ...before);
  return new Map([[file.path, Buffer.from(lines.join(""), "latin1")]]);
}
