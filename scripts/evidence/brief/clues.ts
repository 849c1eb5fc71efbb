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

export const hasNewSignature = ({ signature, parent }: ChangedFunction): boolean =>
  Boolean(parent?.signature) && parent?.signature?.replace(/\s/g, "") !== signature?.replace(/\s/g, "");

export function cluesIn({ path, status }: FileDiff, functions: ChangedFunction[]): Clue[] {
  if (isTestFile(path) && status === "deleted") return [{ kind: "test file deleted", path, line: 1 }];
  return functions.filter(hasNewSignature).map(({ name, from, signature, parent }) => {
    const [before, after] = [parent?.signature, signature].map((each = "") => name + each);
    return { kind: "signature changed", path, line: from, before, after };
  });
}
