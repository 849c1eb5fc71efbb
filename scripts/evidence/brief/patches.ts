// Each changed file's patch with ever more of the code around it, up to the changed functions whole.

import { countsAsSource, isTestFile } from "../../languages/file-roles.ts";
import { languageOf } from "../../languages/list.ts";
import type { FileDiff, Hunk } from "../../model/change.ts";
import { type ChangedFunction, TOP_LEVEL } from "./functions.ts";

export interface Patch {
  path: string;
  role: "source" | "changelog" | "doc" | "test" | "other";
  /** Higher for a file whose change is likelier to hold a regression. */
  risk: number;
  /** With no context, with three lines, with the short functions whole, and with all of them whole. */
  forms: string[];
}

const CONTEXT = 3;
const SHORT_FUNCTION = 80;
/** Code that the product does not run. */
const ASIDE = /(^|\/)(bench(es|marks?)?|examples?|demos?|_*fixtures?_*|testdata)\/|[._-]bench(mark)?\.\w+$/;
const CHANGELOG =
  /(^|\/)(change(s|log)|history|news|release[-_]?notes)(\.\w+)?$|(^|\/)(\.changeset|changelog\.d|newsfragments)\//i;

/** Lines on the diff, from the first to the one after the last. */
type Range = [from: number, end: number];

/** A hunk that adds nothing is numbered by the line before it. */
const startOf = (line: number, texts: string[]): number => (texts.length > 0 ? line : line + 1);
const rangeOf = ({ diffLine, added }: Hunk): Range => [
  startOf(diffLine, added),
  startOf(diffLine, added) + added.length,
];

/** `text` is the file on the diff. */
export function patchOf(file: FileDiff, text: string | undefined, functions: ChangedFunction[]): Patch {
  const lines = file.status === "deleted" ? [] : text?.replace(/\r?\n$/, "").split(/\r?\n/);
  const around = (more: number): Range[] => file.hunks.map(rangeOf).map(([from, end]) => [from - more, end + more]);
  const bodies = functions.flatMap(({ name, status, from, to }): Range[] =>
    status === "removed" || name === TOP_LEVEL ? [] : [[from, to + 1]],
  );
  const short = bodies.filter(([from, end]) => end - from <= SHORT_FUNCTION);
  const shown = lines ? [around(0), ...[[], short, bodies].map((more) => [...around(CONTEXT), ...more])] : [around(0)];
  const before = file.status === "added" ? "/dev/null" : (file.oldPath ?? file.path);
  const heading = `--- ${before}\n+++ ${file.status === "deleted" ? "/dev/null" : file.path}`;
  return {
    path: file.path,
    role: roleOf(file),
    risk: editWeight(file),
    forms: shown.map((ranges) => [heading, ...unified(file.hunks, lines ?? [], merged(ranges))].join("\n")),
  };
}

/** Only code that the parent has can regress, and most of all where lines of it are gone. */
export const editWeight = ({ path, status, added, removed }: FileDiff): number =>
  (status === "added" ? added / 10 : added + 3 * removed) * (languageOf(path) ? 1 : 0.1);

function roleOf(file: FileDiff): Patch["role"] {
  if (CHANGELOG.test(file.path) && !languageOf(file.path)) return "changelog";
  if (countsAsSource(file)) return file.status === "deleted" || ASIDE.test(file.path) ? "other" : "source";
  return isTestFile(file.path) ? "test" : /\.(mdx?|rst|adoc)$/i.test(file.path) ? "doc" : "other";
}

function merged(ranges: Range[]): Range[] {
  const all: Range[] = [];
  for (const [from, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = all.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], end);
    else all.push([Math.max(1, from), end]);
  }
  return all;
}

function unified(hunks: Hunk[], lines: string[], ranges: Range[]): string[] {
  const kept = (from: number, end: number): string[] =>
    lines.slice(from - 1, Math.max(0, end - 1)).map((line) => ` ${line}`);
  let [next, shift] = [0, 0];
  return ranges.flatMap(([from, end]) => {
    const parentFrom = from - shift;
    const parts: string[][] = [];
    let at = from;
    for (let hunk = hunks[next]; hunk && rangeOf(hunk)[0] <= end; hunk = hunks[++next]) {
      parts.push(
        kept(at, rangeOf(hunk)[0]),
        hunk.removed.map((line) => `-${line}`),
        hunk.added.map((line) => `+${line}`),
      );
      shift += hunk.added.length - hunk.removed.length;
      at = rangeOf(hunk)[1];
    }
    const body = [...parts, kept(at, end)].flat();
    const span = (first: number, absent: string): string => {
      const length = body.filter((line) => !line.startsWith(absent)).length;
      return `${length > 0 ? first : first - 1},${length}`;
    };
    return [`@@ -${span(parentFrom, "+")} +${span(from, "-")} @@`, ...body];
  });
}
