// Works out what a mutant's files would hold in one tree. All of its edits apply, or none.

import { join, relative } from "node:path";
import { realPath } from "../base/authority.ts";
import { readBytes } from "../base/read.ts";
import type { Tree } from "../model/review.ts";
import { applyEdit, type Edit } from "./edit.ts";
import type { Overlay } from "./overlay.ts";
import { pathProblem } from "./paths.ts";
import { asBuilt } from "./reset.ts";

export interface MutantProblem {
  /** Which edit of the list. */
  index: number;
  field: "file" | "find";
  message: string;
  /** The text is there more than once, as opposed to not at all. */
  ambiguous?: boolean;
}

const MAX_SHOWN = 8;

export function mutate(built: Tree, edits: Edit[]): { overlay: Overlay; problems: MutantProblem[] } {
  const tree = built.path;
  const overlay = new Map<string, Buffer>();
  const problems: MutantProblem[] = [];
  for (const [index, edit] of edits.entries()) {
    const unsafe = pathProblem(tree, edit.file);
    const path = unsafe ? "" : relative(tree, realPath(join(tree, edit.file)));
    const content = unsafe ? undefined : (overlay.get(path) ?? readBytes(asBuilt(built, path)));
    if (!content) {
      problems.push({ index, field: "file", message: unsafe ?? `${edit.file} is not a file in the tree` });
      continue;
    }
    const result = applyEdit(content, edit);
    if (result.applied) overlay.set(path, result.applied);
    else if (result.nearest) {
      const message = `not found in ${edit.file}; copy the text exactly. The nearest is line ${result.nearest.line}: ${result.nearest.text}`;
      problems.push({ index, field: "find", message });
    } else {
      const shown = result.matches.slice(0, MAX_SHOWN).map(({ line, text }) => `\n    ${edit.file}:${line}: ${text}`);
      const message = `matches ${result.matches.length} times; add nearby text until it matches once:${shown.join("")}`;
      problems.push({ index, field: "find", message, ambiguous: true });
    }
  }
  return { overlay: problems.length ? new Map() : overlay, problems };
}
