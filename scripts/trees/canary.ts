// Breaks files on purpose. A test that does not notice is not running this tree's copy of them.

import { entryAt } from "../base/disk.ts";
import { readBytes } from "../base/read.ts";
import { languageOf } from "../languages/list.ts";
import type { Tree } from "../model/review.ts";
import type { Overlay } from "./overlay.ts";
import { asBuilt } from "./reset.ts";

export const CANARY = "JIT_REVIEW_CANARY";

export function canaryOver(tree: Tree, paths: string[]): Overlay {
  const overlay: Overlay = new Map();
  for (const path of paths) {
    const text = entryAt(asBuilt(tree, path))?.isFile()
      ? readBytes(asBuilt(tree, path))?.toString("latin1")
      : undefined;
    if (text === undefined) continue;
    overlay.set(path, Buffer.from(languageOf(path)?.canary(text, CANARY) ?? `${CANARY} )}{(\n`, "latin1"));
  }
  return overlay;
}
