// Makes path dependencies that leave the repository, such as `../common`, resolve from a tree too.

import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside, realPath } from "../base/authority.ts";
import { entryAt } from "../base/disk.ts";
import { link } from "../base/files.ts";
import { readText } from "../base/read.ts";
import type { NewTree } from "../languages/lending.ts";
import { partsOf } from "../languages/list.ts";
import type { Note } from "../model/note.ts";
import { noteOn } from "../model/note.ts";

/** The tools only read a path dependency, so a link to it is safe. */
const PATHS: Record<string, RegExp> = Object.assign({}, ...partsOf("dependencies").map((rules) => rules.neighbours));

/** Links each such neighbour of the repository beside the tree. Returns notes on those that cannot be. */
export function linkSiblings({ repo, tree, tracked }: NewTree): Note[] {
  const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  const manifests = [...tracked, ...Object.keys(PATHS)].filter((path) => Object.hasOwn(PATHS, nameOf(path)));
  const outside = new Set(
    manifests.flatMap((path) => named(join(tree, path), dirname(join(repo, path)), nameOf(path))),
  );
  const unreachable: string[] = [];
  for (const folder of outside) {
    if (isInside(repo, folder) || !existsSync(folder)) continue;
    const [name = ".."] = relative(dirname(repo), folder).split(sep);
    const [target, path] = [join(dirname(repo), name), join(dirname(tree), name)];
    if (name !== ".." && !entryAt(path)) link(target, path);
    else if (name === ".." || realPath(path) !== realPath(target)) unreachable.push(folder);
    for (const manifest of Object.keys(PATHS)) {
      for (const further of named(join(folder, manifest), folder, manifest)) outside.add(further);
    }
  }
  return noteOn(
    "neighbour-unreachable",
    unreachable.map((folder) => relative(repo, folder)),
  );
}

function named(file: string, base: string, manifest: string): string[] {
  const pattern = PATHS[manifest];
  return pattern ? [...(readText(file) ?? "").matchAll(pattern)].map(([, path = ""]) => resolve(base, path)) : [];
}
