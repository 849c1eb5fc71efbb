// Carries the ignored files that tests may need, such as `.env` and generated sources, into a tree.

import { readlinkSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { realPath } from "../base/authority.ts";
import { entriesOf, entryAt } from "../base/disk.ts";
import { copy, link, setModified } from "../base/files.ts";
import { errnoOf, Stop } from "../base/stop.ts";
import type { NewTree } from "../languages/lending.ts";
import { partsOf } from "../languages/list.ts";
import { copyMoved, type Moves, movePath } from "../languages/relocation.ts";
import { ENTRY_CAP, type Input, isUnder, type Survey, TOTAL_CAP } from "./survey.ts";

const matches = (rule: "localSettings" | "installState", path: string): boolean =>
  partsOf("dependencies").some((rules) => rules[rule]?.test(path));

const NATIVE_CODE = /\.(so|pyd|dylib|dll|node|wasm)$/;
/** Composer's loader finds the project from where its own files really are, so they cannot be links. */
const LOADERS = new Set(["bin", "composer"]);
const NAMED_IN_A_NOTE = 5;

/** Returns the notes on what is missing or may be stale. */
export function carryInputs(newTree: NewTree, found: Survey, moves: Moves): string[] {
  const { repo, tree, ownInstall } = newTree;
  const vendored = new Set(found.vendored);
  const isInstalled = (path: string): boolean => matches("installState", path) || isUnder(vendored, path);
  const inputs = found.inputs.filter(({ path }) => !(ownInstall && isInstalled(path)) && !entryAt(join(tree, path)));
  const failed = inputs.filter((input) => !tryCarry(newTree, input, moves)).map(({ path }) => path);
  for (const path of found.tooLarge) {
    if (vendored.has(path) && !ownInstall) lendEntries(join(repo, path), join(tree, path), moves);
  }
  const left = found.tooLarge.filter((path) => !vendored.has(path));
  const native = inputs.map(({ path }) => path).filter((path) => NATIVE_CODE.test(path) && !isInstalled(path));
  const caps = `${sizeOf(ENTRY_CAP)} each, ${sizeOf(TOTAL_CAP)} in all`;
  return [
    ...noteOn(left, `Ignored files over the size cap (${caps}) are missing from both trees`),
    ...noteOn(failed, "Ignored files that could not be copied are missing from the trees"),
    ...noteOn(
      native,
      "Both sides use the native code last built in your checkout, unless the test command rebuilds it",
    ),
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

function carry({ repo, tree }: NewTree, { path, stats }: Input, moves: Moves): void {
  const [from, to] = [join(repo, path), join(tree, path)];
  if (stats.isSymbolicLink()) {
    const target = readlinkSync(from);
    link(movePath(moves, isAbsolute(target) ? target : realPath(from)), to);
    return;
  }
  if (matches("localSettings", path) || basename(path).startsWith(".env")) copyMoved(moves, from, to);
  else if (!partsOf("dependencies").some((rules) => rules.carry?.(repo, from, to))) copy(from, to);
  // Older than the checkout's files, so that make and its like generate it again from this side's sources.
  setModified(to, stats.mtime);
}

function lendEntries(from: string, to: string, moves: Moves): void {
  for (const entry of entriesOf(from)) {
    const [source, destination] = [join(from, entry.name), join(to, entry.name)];
    if (entryAt(destination)) continue;
    if (entry.isSymbolicLink()) link(movePath(moves, realPath(source)), destination);
    else if (entry.isDirectory() && !LOADERS.has(entry.name)) link(source, destination);
    else copy(source, destination);
  }
}

function sizeOf(cap: { files: number; bytes: number }): string {
  return `${cap.files} files or ${cap.bytes / 1024 / 1024} MB`;
}

function noteOn(paths: string[], sentence: string): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > NAMED_IN_A_NOTE ? ` and ${paths.length - NAMED_IN_A_NOTE} more` : "";
  return [`${sentence}: ${paths.slice(0, NAMED_IN_A_NOTE).join(", ")}${more}.`];
}
