// Points out the edits that are easy to miss in a patch. A clue is a place to look, never a finding.

import { isTestFile } from "../../languages/file-roles.ts";
import type { FileDiff } from "../../model/change.ts";
import type { ChangedFunction } from "./functions.ts";

export interface Clue {
  kind: "test file deleted" | "signature changed";
  path: string;
  /** On the parent when there is no `after`. */
  line: number;
  before?: string;
  after?: string;
}

const MAX_TEXT = 240;

export function cluesIn({ path, status }: FileDiff, functions: ChangedFunction[]): Clue[] {
  if (isTestFile(path) && status === "deleted") return [{ kind: "test file deleted", path, line: 1 }];
  return functions.flatMap(({ name, from, signature = "", parent }): Clue[] => {
    if (!parent?.signature || onlyRenames(parent.signature, signature, path)) return [];
    const [before, after] = [parent.signature, signature].map((each) => `${name}${each}`.slice(0, MAX_TEXT));
    return [{ kind: "signature changed", path, line: from, before, after }];
  });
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
