// The parts of a diff that can be undone by themselves: its files, their hunks, and a hunk's single lines.

import { distance } from "fastest-levenshtein";
import { readBytes } from "../base/read.ts";
import { isTestFile } from "../languages/file-roles.ts";
import { isProse } from "../model/file-kinds.ts";
import type { Location } from "../model/plan.ts";
import type { Review, ReviewedFile, Tree } from "../model/review.ts";
import type { Overlay } from "./overlay.ts";
import { takenFrom } from "./overlay.ts";
import { asBuilt } from "./reset.ts";

type Span = ReviewedFile["spans"][number];
type Trees = Review["trees"];

/** A hunk with more pieces than this is a rewrite, whose lines do not work apart. */
const MAX_PIECES = 12;

export interface Part {
  file: ReviewedFile;
  /** Absent for the whole file. */
  span?: Span;
}

export function partsOfDiff(files: ReviewedFile[]): Part[] {
  return files.filter(({ path }) => !isTestFile(path) && !isProse(path)).map((file) => ({ file }));
}

/** The smaller parts that make up this one; none when it cannot be split. */
export function splitPart(trees: Trees, { file, span }: Part): Part[] {
  if (!span) {
    const isEdit = file.status === "modified" && !file.binary && !file.submodule;
    const hunks = isEdit ? file.spans.map((each) => ({ file, span: each })) : [];
    return hunks[0] && hunks.length === 1 ? splitPart(trees, hunks[0]) : hunks;
  }
  if (Math.min(span.parent[1], span.diff[1]) > MAX_PIECES) return [];
  const before = linesOf(trees.parent, file, span.parent);
  const after = linesOf(trees.diff, file, span.diff);
  const pieces: Span[] = [];
  let [old, now] = [0, 0];
  const take = (removed: number, added: number): void => {
    const from = (side: keyof Span, at: number, length: number): Span["diff"] => [
      indexOf(span[side]) + at + Math.min(1, length),
      length,
    ];
    if (removed + added > 0) pieces.push({ parent: from("parent", old, removed), diff: from("diff", now, added) });
    [old, now] = [old + removed, now + added];
  };
  // Each edited line is a piece, and so is what was added or removed between two of them.
  for (const [at, line] of before.entries()) {
    const twin = before.length === after.length ? at : after.findIndex((each, to) => to >= now && isAlike(line, each));
    if (twin < 0) continue;
    take(at - old, twin - now);
    take(1, 1);
  }
  take(before.length - old, after.length - now);
  return pieces.length > 1 && pieces.length <= MAX_PIECES ? pieces.map((each) => ({ file, span: each })) : [];
}

/** The smallest part that holds this line of the diff. */
export function partAt(trees: Trees, parts: Part[], place: Location): Part | undefined {
  const found = parts.find(
    ({
      file,
      span: {
        diff: [first, length],
      } = { diff: [0, Infinity] },
    }) => file.path === place.file && first <= place.line && place.line < first + Math.max(1, length),
  );
  return found && (partAt(trees, splitPart(trees, found), place) ?? found);
}

function isAlike(one: string, other: string): boolean {
  const [a, b] = [one.trim().slice(0, 300), other.trim().slice(0, 300)];
  return distance(a, b) < 0.4 * Math.max(a.length, b.length);
}

/** A span with no lines names the line before it. */
const indexOf = ([line, length]: Span["diff"]): number => (length === 0 ? line : line - 1);

function linesOf(tree: Tree, file: ReviewedFile, span?: Span["diff"]): string[] {
  const lines = (readBytes(asBuilt(tree, file.path))?.toString("latin1") ?? "").split(/(?<=\n)/);
  return span ? lines.slice(indexOf(span), indexOf(span) + span[1]) : lines;
}

/** As file:line. */
export function placeOfPart({ file, span = file.spans[0] }: Part): string {
  return `${file.path}:${Math.max(1, span?.diff[0] ?? 1)}`;
}

/** What to lay over the diff's tree so that this part is as on the parent. */
export function undone({ parent, diff }: Trees, { file, span }: Part): Overlay {
  if (!span) return takenFrom(parent, [file.path, ...(file.oldPath ? [file.oldPath] : [])]);
  const lines = linesOf(diff, file).toSpliced(indexOf(span.diff), span.diff[1], ...linesOf(parent, file, span.parent));
  return new Map([[file.path, Buffer.from(lines.join(""), "latin1")]]);
}
