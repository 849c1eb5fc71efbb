// Lays files over a tree for one run: tests, mutants, canaries, the other side's code. A reset takes them off again.

import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { copy, remove, setModified, writeFile } from "../base/files.ts";
import type { Tree } from "../model/review.ts";
import { setInUse } from "./packages.ts";
import { asBuilt, isIncremental, keepOriginals } from "./reset.ts";

/** By path from the tree's root: the content, or the file or folder to copy there, or null for none. */
export type Overlay = Map<string, Buffer | { copyOf: string } | null>;

export function layOver(tree: Tree, overlay: Overlay): void {
  setInUse(tree.store, true);
  keepOriginals(tree, [...overlay.keys()]);
  // Removals go first, since a folder may take the place of a file.
  for (const [name, content] of [...overlay].sort(
    ([, one], [, other]) => Number(other === null) - Number(one === null),
  )) {
    const path = join(tree.path, name);
    if (Buffer.isBuffer(content)) writeFile(path, content);
    else {
      remove(path);
      if (content) copy(content.copyOf, path);
      if (content && entryAt(path)?.isFile() && isIncremental(tree)) setModified(path, new Date());
    }
  }
}

/** These paths as another tree was built with them. */
export function takenFrom(other: Tree, paths: string[]): Overlay {
  return new Map(
    paths.map((path) => {
      const copyOf = asBuilt(other, path);
      return [path, entryAt(copyOf) ? { copyOf } : null];
    }),
  );
}
