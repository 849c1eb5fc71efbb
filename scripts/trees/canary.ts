// Breaks files on purpose. A test that does not notice is not running this tree's copy of them.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../base/read.ts";
import type { Overlay } from "./overlay.ts";

export const CANARY = "JIT_REVIEW_CANARY";

/** Scripts get a valid statement that throws. A syntax error would fail the build, whichever copy the tests import. */
const BREAKS: [RegExp, (text: string) => string][] = [
  [/\.[cm]?[jt]sx?$/, (text) => atTop(text, `;(() => { throw new Error("${CANARY}"); })();`)],
  [/\.py$/, (text) => atTop(text, `raise RuntimeError("${CANARY}")`)],
  [/\.(go|rs|java|kt|c|cc|cpp|h|cs|swift|scala)$/, (text) => `${text}\n${CANARY} }{\n`],
  [/^/, () => `${CANARY} )}{(\n`],
];

/** After a byte order mark, a `#!` line and TypeScript's directives, which must come first. */
function atTop(text: string, statement: string): string {
  return text.replace(/^(\xef\xbb\xbf)?(#!.*\n|\/\/\/.*\n|\/\/ *@ts-nocheck.*\n)*/, (head) => `${head}${statement}\n`);
}

export function canaryOver(tree: string, paths: string[]): Overlay {
  const overlay: Overlay = new Map();
  for (const path of paths) {
    const content = readBytes(join(tree, path));
    const [, breakIt] = BREAKS.find(([pattern]) => pattern.test(path)) ?? [];
    if (!content || !breakIt || lstatSync(join(tree, path)).isSymbolicLink()) continue;
    overlay.set(path, Buffer.from(breakIt(content.toString("latin1")), "latin1"));
  }
  return overlay;
}
