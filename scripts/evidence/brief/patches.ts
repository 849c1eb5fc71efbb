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
export const rangeOf = ({ diffLine, added }: Hunk): Range =>
  added.length > 0 ? [diffLine, diffLine + added.length] : [diffLine + 1, diffLine + 1];

/** `text` is the file on the diff. */
export function patchOf(file: FileDiff, text: string | undefined, functions: ChangedFunction[]): Patch {
  const lines = text?.replace(/\r?\n$/, "").split(/\r?\n/) ?? [];
  const around = file.hunks.map(rangeOf).map(([from, end]): Range => [from - CONTEXT, end + CONTEXT]);
  const bodies = functions.flatMap(({ name, status, from, to }): Range[] =>
    status === "removed" || name === TOP_LEVEL ? [] : [[from, to + 1]],
  );
  const short = bodies.filter(([from, end]) => end - from <= SHORT_FUNCTION);
  const heading = `=== ${file.path}${file.status === "modified" ? "" : ` (${file.status})`}`;
  return {
    path: file.path,
    role: roleOf(file),
    risk: editWeight(file),
    forms: [[], around, [...around, ...short], [...around, ...bodies]].map((ranges) =>
      [heading, ...numbered(file.hunks, lines, ranges)].join("\n"),
    ),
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

/** The hunks and the lines in `ranges`, each behind its number on the diff. A removed line has no number. */
function numbered(hunks: Hunk[], lines: string[], ranges: Range[]): string[] {
  const rows = new Map<number, string>();
  for (const [from, end] of ranges)
    for (let at = Math.max(1, from); at < end && at <= lines.length; at++) rows.set(at, `${at} ${lines[at - 1]}`);
  for (const hunk of hunks) {
    const [from] = rangeOf(hunk);
    const margin = " ".repeat(`${from}`.length);
    if (hunk.removed.length > 0) rows.set(from - 0.5, hunk.removed.map((line) => `${margin}-${line}`).join("\n"));
    for (const [at, line] of hunk.added.entries()) rows.set(from + at, `${from + at}+${line}`);
  }
  return [...rows]
    .sort(([one], [other]) => one - other)
    .flatMap(([at, row], index, all) => (at - (all[index - 1]?.[0] ?? at) > 1 ? ["…", row] : row));
}
