// Spots the kinds of edit that most often hide a regression. A clue is a place to look, never a finding.

import { isProductFile, isTestFile } from "../../languages/file-roles.ts";
import type { FileDiff, Hunk } from "../../model/change.ts";
import type { ChangedFunction } from "./functions.ts";
import { conditionOf, GUARD, successorOf } from "./guards.ts";

/** Most telling first. */
export const CLUE_KINDS = [
  "assertion removed",
  "test skipped",
  "test file deleted",
  "default changed",
  "new option on by default",
  "guard removed",
  "export removed",
  "signature changed",
  "guard changed",
] as const;

export interface Clue {
  kind: (typeof CLUE_KINDS)[number];
  path: string;
  /** On the parent when there is no `after`. */
  line: number;
  before?: string;
  after?: string;
}

interface Line {
  text: string;
  line: number;
  /** If not in the file at hand. */
  path?: string;
}

/** The guards that the whole diff adds, without those that it also removes, and the conditions of the latter. */
export interface Guards {
  added: Line[];
  moved: Set<string>;
}

const MAX_TEXT = 240;
const ASSERTION =
  /\b(assert\w*|expect|should|require\.[A-Z]\w+|raises|want|expected)\b|\b(t|st|s2t)\.(?!test|end|Run|plan|Parallel|Helper)\w+\(|\.to[A-Z]\w+\(/;
const SKIP =
  /\.(skip|todo|only|skipIf|fixme)\b|\bx(it|test|describe)\(|\bskip: *(?!false)\S|mark\.(skip|xfail)|\bt\.Skip|#\[ignore|@(Disabled|Ignore)\b/;
const LITERAL = String.raw`(true|false|True|False|None|null|nil|-?\d[\d_.]*|"[^"]*"|'[^']*'|\[\]|\{\})`;
const SETTING = new RegExp(
  String.raw`([\w$]+)["']?(?:: ?[\w |[\]]+?)? ?(?::|(?<![=!<>])=|\?\?=?|\|\|=?|, default ?=) ?${LITERAL}(?=\s*(?:[,;)}]|$))`,
  "g",
);
const OPT_OUT = /\w !== false|\.get\(["']\w+["'], True\)|is not False/;
const EXPORTS = [
  /^export (?:default |declare |async |abstract )*(?:function\*?|const|let|var|class|enum) ([\w$]+)/,
  /^(?:module\.)?exports\.([\w$]+) ?=/,
  /^(?:export|module\.exports ?=) ?\{([^}]*)\}/,
  /^__all__ ?= ?[[(](.*)[\])]/,
  /^pub (?:async )?(?:fn|struct|enum|const|trait) (\w+)/,
  /^(?:func(?: \([^)]*\))?|type|var|const) ([A-Z]\w*)/,
  /^(?:async def|def|class) ([A-Za-z]\w*)/,
];

export function guardsOf(files: FileDiff[]): Guards {
  const on = (side: "added" | "removed"): Line[] =>
    files
      .filter(({ path }) => isProductFile(path))
      .flatMap(({ path, hunks }) => realEdits(hunks).flatMap((hunk) => hunk[side].map((line) => ({ ...line, path }))))
      .filter(({ text }) => GUARD.test(text));
  const [added, removed] = [on("added"), new Set(on("removed").map(({ text }) => conditionOf(text)))];
  const moved = new Set(added.map(({ text }) => conditionOf(text)).filter((each) => removed.has(each)));
  return { added: added.filter(({ text }) => !moved.has(conditionOf(text))), moved };
}

export function cluesIn(file: FileDiff, functions: ChangedFunction[], guards: Guards): Clue[] {
  const test = isTestFile(file.path);
  if (test && file.status === "deleted") return [{ kind: "test file deleted", path: file.path, line: 1 }];
  if (file.status === "added" || !(test || isProductFile(file.path))) return [];
  const clues: Clue[] = [];
  const note = (kind: Clue["kind"], before?: Line, after?: Line): void => {
    const path = after ? (after.path ?? file.path) : (file.oldPath ?? file.path);
    clues.push({ kind, path, line: (after ?? before)?.line ?? 1, before: before?.text, after: after?.text });
  };
  const hunks = realEdits(file.hunks);
  const exported = new Set(hunks.flatMap(({ added }) => added.flatMap(exportsOf)));
  const oldSettings = new Set(hunks.flatMap(({ removed }) => removed.flatMap((line) => [...settingsOf(line).keys()])));

  for (const { removed, added } of hunks) {
    if (test) {
      // An edited assertion is no clue: its old version is run, and is a lead if it fails.
      const kept = added.filter(({ text }) => ASSERTION.test(text)).length;
      for (const line of removed.filter(({ text }) => ASSERTION.test(text)).slice(kept))
        note("assertion removed", line);
      const isNewTest = removed.length === 0 && kept > 0;
      for (const line of isNewTest ? [] : added) if (SKIP.test(line.text)) note("test skipped", undefined, line);
      continue;
    }
    const isGuard = ({ text }: Line): boolean => GUARD.test(text) && !guards.moved.has(conditionOf(text));
    for (const [index, line] of (file.status === "deleted" ? [] : removed.filter(isGuard)).entries()) {
      const successor =
        successorOf(line, added.filter(isGuard)) ?? added.filter(isGuard)[index] ?? successorOf(line, guards.added);
      note(successor ? "guard changed" : "guard removed", line, successor);
    }
    const earlier = new Map(
      removed.flatMap((line) => [...settingsOf(line)].map(([name, value]) => [name, { value, line }])),
    );
    for (const line of added) {
      const settings = [...settingsOf(line)];
      const changed = settings.find(([name, value]) => earlier.has(name) && earlier.get(name)?.value !== value);
      const enabled = settings.some(
        ([name, value]) => /^true$/i.test(value) && !oldSettings.has(name) && !line.text.includes("__esModule"),
      );
      if (changed) note("default changed", earlier.get(changed[0])?.line, line);
      else if ((enabled && !/^(let |var |this\.#?|self\.)?\w+ = true;?$/i.test(line.text)) || OPT_OUT.test(line.text)) {
        note("new option on by default", undefined, line);
      }
    }
    for (const line of removed) {
      const lost = exportsOf(line).filter((name) => !exported.has(name));
      const method = /^(async )?def /.test(line.text) && !functions.some((each) => each.name === lost[0]);
      if (lost.length > 0 && !method) note("export removed", { ...line, text: lost.join(", ") });
    }
  }
  for (const { name, from, signature, parent } of functions) {
    if (!parent?.signature || onlyRenames(parent.signature, signature ?? "", file.path)) continue;
    const text = (parameters?: string): Line => ({ text: `${name}${parameters}`.slice(0, MAX_TEXT), line: from });
    note("signature changed", text(parent.signature), text(signature));
  }
  return clues;
}

/** A caller cannot see a parameter's new name, except in Python and in a destructured object. A swap is no renaming. */
function onlyRenames(before: string, after: string, path: string): boolean {
  const [old, now] = [before.replace(/\s/g, ""), after.replace(/\s/g, "")];
  if (old === now || !/\.[cm]?[jt]sx?$/.test(path) || old.includes("{")) return old === now;
  const NAME = /(?<=[(,]|\.{3})[A-Za-z_$][\w$]*/g;
  const [oldNames = [], names = []] = [old, now].map((text): string[] => text.match(NAME) ?? []);
  const isKeptOrNew = (name: string, at: number): boolean => name === oldNames[at] || !oldNames.includes(name);
  return old.replace(NAME, "_") === now.replace(NAME, "_") && names.every(isKeptOrNew);
}

/** The hunks without comments, and without lines that only moved or were formatted anew. */
function realEdits(hunks: Hunk[]): { removed: Line[]; added: Line[] }[] {
  const essence = (text: string): string => text.replace(/[\s;]|,\s*$/g, "").replace(/'/g, '"');
  const allAdded = new Set(hunks.flatMap((hunk) => hunk.added.map(essence)));
  const allRemoved = new Set(hunks.flatMap((hunk) => hunk.removed.map(essence)));
  const kept = (texts: string[], first: number, opposite: Set<string>): Line[] =>
    texts.flatMap((text, index) => {
      const idle = opposite.has(essence(text)) || /^\s*($|\/\/|\/?\*|# |import |from \S+ import)/.test(text);
      return idle ? [] : [{ text: text.trim().slice(0, MAX_TEXT), line: first + index }];
    });
  return hunks.map((hunk) => ({
    removed: kept(hunk.removed, hunk.parentLine, allAdded),
    added: kept(hunk.added, hunk.diffLine, allRemoved),
  }));
}

function settingsOf({ text }: Line): Map<string, string> {
  return new Map([...text.matchAll(SETTING)].map(([, name = "", value = ""]) => [name, value.replace(/'/g, '"')]));
}

function exportsOf({ text }: Line): string[] {
  const names = EXPORTS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean) ?? "";
  return names.split(",").flatMap((entry) => /(?:.* as )?([\w$]+)/.exec(entry)?.[1] ?? []);
}
