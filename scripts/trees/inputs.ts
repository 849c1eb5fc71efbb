// Carries the ignored files that tests may need, such as `.env` and generated sources, into a tree.

import { readlinkSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { realPath } from "../base/authority.ts";
import { attempt, entriesOf, entryAt } from "../base/disk.ts";
import { copy, link, makeFolder, setModified } from "../base/files.ts";
import { errnoOf, Stop } from "../base/stop.ts";
import type { NewTree, PackageCopier } from "../languages/lending.ts";
import { LANGUAGES, partsOf } from "../languages/list.ts";
import { copyMoved, type Moves, movePath } from "../languages/relocation.ts";
import type { Note } from "../model/note.ts";
import { noteOn } from "../model/note.ts";
import { type Input, isUnder, type Survey } from "./survey.ts";

const matches = (rule: "localSettings" | "installState", path: string): boolean =>
  partsOf("dependencies").some((rules) => rules[rule]?.test(path));

const NATIVE_CODE = /\.(so|pyd|dylib|dll|node|wasm)$/;

/** Returns the notes on what is missing or may be stale. */
export function carryInputs(newTree: NewTree, found: Survey, moves: Moves, packages: PackageCopier): Note[] {
  const { repo, tree, ownInstall, notLent } = newTree;
  const vendored = new Set(found.vendored);
  const isInstalled = (path: string): boolean => matches("installState", path) || isUnder(vendored, path);
  const isReplaced = (path: string): boolean =>
    ownInstall
      ? isInstalled(path)
      : LANGUAGES.some(({ name, dependencies }) => notLent.includes(name) && dependencies?.installState?.test(path));
  const inputs = found.inputs.filter(({ path }) => !isReplaced(path) && !entryAt(join(tree, path)));
  for (const path of found.folders) attempt(() => makeFolder(join(tree, path)));
  const failed = inputs.filter((input) => !tryCarry(newTree, input, moves)).map(({ path }) => path);
  for (const path of found.tooLarge) {
    if (vendored.has(path) && !ownInstall) lendEntries(join(repo, path), join(tree, path), moves, packages);
  }
  const left = found.tooLarge.filter((path) => !vendored.has(path));
  const native = inputs.map(({ path }) => path).filter((path) => NATIVE_CODE.test(path) && !isInstalled(path));
  return [
    ...noteOn("inputs-too-large", left),
    ...noteOn("inputs-unreadable", failed),
    ...noteOn("native-code-shared", native),
  ];
}

function tryCarry(newTree: NewTree, input: Input, moves: Moves): boolean {
  try {
    carry(newTree, input, moves);
    return true;
  } catch (error) {
    // The file is unreadable, or this revision has a file or an outward link where its folder would be.
    if (error instanceof Stop || ["EACCES", "EPERM", "ENOENT", "ENOTDIR", "EEXIST"].includes(errnoOf(error) ?? "")) {
      return false;
    }
    throw error;
  }
}

function carry({ repo, tree, checkoutTime }: NewTree, { path, stats }: Input, moves: Moves): void {
  const [from, to] = [join(repo, path), join(tree, path)];
  if (stats.isSymbolicLink()) {
    const target = readlinkSync(from);
    link(movePath(moves, isAbsolute(target) ? target : realPath(from)), to);
    return;
  }
  if (matches("localSettings", path) || basename(path).startsWith(".env")) copyMoved(moves, from, to);
  else if (!partsOf("dependencies").some((rules) => rules.carry?.(repo, from, to))) copy(from, to);
  // Older than the checkout's files, so that make and its like generate it again from this side's sources.
  setModified(to, new Date(Math.min(stats.mtimeMs, checkoutTime.getTime() - 1000)));
}

function lendEntries(from: string, to: string, moves: Moves, packages: PackageCopier): void {
  packages.borrow(from);
  for (const entry of entriesOf(from)) {
    const [source, destination] = [join(from, entry.name), join(to, entry.name)];
    if (entryAt(destination)) continue;
    if (entry.isSymbolicLink()) link(movePath(moves, realPath(source)), destination);
    else packages.copy(source, destination);
  }
}
