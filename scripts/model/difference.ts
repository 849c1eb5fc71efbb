// The one comparison of the two sides, field by field. What varies on the parent is left out, and the rest still counts.

import { diffArrays } from "diff";
import { parseJson } from "../base/read.ts";
import { parseLiteral } from "./literal.ts";
import { type Observation, shownObservation } from "./observation.ts";

export interface FieldDifference {
  /** Absent for the value or error itself. */
  part?: string;
  /** The code that reaches the field, such as `.user["id"]`. Empty for the whole. */
  path: string;
  /** In text of several lines: the first that differs, counted on the parent from 1. */
  line?: number;
  /** Absent on a side that lacks the field. */
  parent?: string;
  diff?: string;
}

type Text = string | undefined;

export const ABSENT = "(absent)";
/** Texts that are further apart than this are compared line against line. */
const MAX_EDITS = 1000;
const MAX_DEPTH = 40;

const isSteady = (values: unknown[]): boolean => values.every((each) => each === values[0]);

/** `parent` holds every run of the parent's code. */
export function differingFields(parent: Observation[], diff: Observation): FieldDifference[] {
  const [first] = parent;
  if (!first || parent.some((each) => each.status !== first.status)) return [];
  if (first.status !== diff.status)
    return [{ path: "", parent: shownObservation(first), diff: shownObservation(diff) }];
  const names = [...parent, diff].map((each) => Object.keys(each.parts ?? {}));
  // Names that are new on every run, such as those of temporary files, cannot be paired.
  const isPaired = isSteady(names.slice(0, -1).map((each) => each.toSorted().join()));
  const parts = new Set(names.flat().filter((name) => isPaired || parent.every((each) => name in (each.parts ?? {}))));
  return [undefined, ...parts].flatMap((part) => {
    const textOf = (each: Observation): Text => (part === undefined ? each.text : each.parts?.[part]);
    const [before, after] = [parent.map(textOf), textOf(diff)];
    if (before.includes(after)) return [];
    const isJson = part !== undefined && [...before, after].every((each) => typeof parseJson(each ?? "") === "object");
    return within("", before, after, isJson, 0).map((each) => ({ part, ...each }));
  });
}

/** Whether the parent's runs agree on nothing of a case, so that no difference could show. */
export function isAllNoise(parent: Observation[]): boolean {
  if (!isSteady(parent.map(({ status }) => status))) return true;
  const texts = parent.map(({ text }) => text);
  return !isSteady(texts) && !parent[0]?.parts && !texts.every((text) => parseLiteral(text) || text.includes("\n"));
}

function within(path: string, parent: Text[], diff: Text, isJson: boolean, depth: number): FieldDifference[] {
  if (parent.includes(diff)) return [];
  const whole = [{ path, parent: parent[0], diff }];
  if (parent.includes(undefined)) return isSteady(parent) ? whole : [];
  // Whatever a field holds, it has been there on every run.
  if (diff === undefined) return whole;
  const texts = [diff, ...parent] as string[];
  if (!isJson && texts.some((text) => text.includes("\n")))
    return inLines(parent as string[], diff).map((each) => ({ path, ...each }));
  const [now, ...before] = depth < MAX_DEPTH ? texts.map(parseLiteral) : [];
  const steady = isSteady(parent) ? whole : [];
  if (!before[0] || before.some((each) => each?.head !== before[0]?.head)) return steady;
  if (now?.head !== before[0].head) return whole;
  // An item more or less would shift all that follow it.
  if (now.head.endsWith("[") && before.every((each) => each?.fields.size !== now.fields.size))
    return isSteady(before.map((each) => each?.fields.size)) ? whole : [];
  const keys = new Set([...before, now].flatMap((each) => [...(each?.fields.keys() ?? [])]));
  // Keys that are new on every run, such as ids, cannot be paired.
  const keysVary = !isSteady(before.map((each) => [...(each?.fields.keys() ?? [])].sort().join()));
  const found = [...keys].flatMap((key) => {
    const values = before.map((each) => each?.fields.get(key));
    return keysVary && values.includes(undefined)
      ? []
      : within(path + key, values, now.fields.get(key), isJson, depth + 1);
  });
  return found.length > 0 || isJson ? found : steady;
}

interface Hunk {
  /** The index of its first line in the older text. */
  at: number;
  removed: string[];
  added: string[];
}

function hunksOf(old: string[], now: string[]): Hunk[] {
  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!changes) return [{ at: 0, removed: old, added: now }];
  const hunks: Hunk[] = [{ at: 0, removed: [], added: [] }];
  for (const { value, added, removed } of changes) {
    const last = hunks.at(-1) as Hunk;
    if (added) last.added = value;
    else if (removed) last.removed = value;
    else hunks.push({ at: last.at + last.removed.length + value.length, removed: [], added: [] });
  }
  return hunks.filter(({ removed, added }) => removed.length + added.length > 0);
}

/** A line without the words that hold a digit, which is where ids, times and ports are. */
const withoutNumbers = (line: string): string => line.replace(/\w+/g, (word) => (/\d/.test(word) ? "0" : word));

function inLines(parent: string[], diff: string): Omit<FieldDifference, "path">[] {
  const [first = [], ...others] = parent.map((text) => text.split("\n"));
  const noise = others.flatMap((other) => hunksOf(first, other));
  const varying = new Set(noise.flatMap(({ at, removed }) => removed.map((_, offset) => at + offset)));
  const shapes = new Set(noise.flatMap(({ removed, added }) => [...removed, ...added].map(withoutNumbers)));
  return hunksOf(first, diff.split("\n")).flatMap(({ at, removed, added }) => {
    const counts = (_: string, offset: number): boolean => !varying.has(at + offset);
    const before = removed.filter(counts);
    const after = added.filter(removed.length === added.length ? counts : (line) => !shapes.has(withoutNumbers(line)));
    if (before.length + after.length === 0) return [];
    const textOf = (lines: string[]): Text => (lines.length > 0 ? lines.join("\n") : undefined);
    return [{ line: at + 1 + Math.max(0, removed.findIndex(counts)), parent: textOf(before), diff: textOf(after) }];
  });
}

/** A differing field as it is shown. */
export interface ShownField {
  /** Such as `user.seen` or `stdout line 3`. Empty for the whole value. */
  path: string;
  parent: string;
  diff: string;
}

export function shownField({ part = "", path, line, parent, diff }: FieldDifference): ShownField {
  const dotted = path.replace(/\[(["'])([A-Za-z_]\w*)\1\]/g, ".$2");
  // Text that a program wrote is no literal, and its blanks may be the very difference.
  const shown = (text: Text): string =>
    text === undefined
      ? ABSENT
      : path && !line && /^[[{]/.test(text)
        ? text.replace(/\n\s*/g, " ")
        : line || /^$|^\s|\s$|\n/.test(text)
          ? JSON.stringify(text)
          : text;
  // A stack's frames are indented, and would push its message out of sight.
  const [before, after] = [parent, diff].map((text) => text?.replace(/(\n[ \t].*){4,}/g, "\n…"));
  const isShorter = part === "stderr" && before !== after;
  const name = `${part}${dotted}${line ? ` line ${line}` : ""}`.replace(/^[. ]/, "");
  return { path: name, parent: shown(isShorter ? before : parent), diff: shown(isShorter ? after : diff) };
}
