// Lays files over a tree for one run: tests, mutants, canaries. The way back is on disk first, so a kill loses nothing.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { remove, replaceFile, writeFile } from "../base/files.ts";
import { readBytes, readJson } from "../base/read.ts";

/** Contents by path from the tree's root. */
export type Overlay = Map<string, Buffer>;

/** What to put back at a path; with no content, the path is removed. */
interface Undo {
  path: string;
  base64?: string;
}

const undoFolder = (review: string): string => join(review, "undo");

/** Numbers the overlays, since one may lie on another and has to come off first. */
let laid = 0;

export async function withOverlay<T>(tree: string, overlay: Overlay, action: () => Promise<T>): Promise<T> {
  const record = join(undoFolder(dirname(tree)), `${String(++laid).padStart(6, "0")}.json`);
  const undo = [...overlay.keys()].map((name): Undo => {
    const path = join(tree, name);
    const content = readBytes(path);
    return content ? { path, base64: content.toString("base64") } : { path: topmostMissing(path) };
  });
  replaceFile(record, JSON.stringify(undo));
  try {
    for (const [name, content] of overlay) writeFile(join(tree, name), content);
    return await action();
  } finally {
    restore(record);
  }
}

/** Takes off whatever a killed worker left on the review's trees. */
export function undoLeftovers(review: string): void {
  const folder = undoFolder(review);
  for (const name of existsSync(folder) ? readdirSync(folder).sort().reverse() : []) restore(join(folder, name));
}

/** Rewriting gives a fresh mtime, which build tools need in order to see the change. */
function restore(record: string): void {
  for (const { path, base64 } of readJson<Undo[]>(record) ?? []) {
    if (base64 === undefined) remove(path);
    else writeFile(path, Buffer.from(base64, "base64"));
  }
  remove(record);
}

function topmostMissing(path: string): string {
  return existsSync(dirname(path)) ? path : topmostMissing(dirname(path));
}
