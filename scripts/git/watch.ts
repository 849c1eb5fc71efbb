// Notices when the user's files change during a run. Without a sandbox, nothing prevents it.

import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { attempt, entryAt } from "../base/disk.ts";
import { gitList } from "./git.ts";
import { listIgnored } from "./repository.ts";

const GIT_FILES = [".git/HEAD", ".git/config"];

const STAMP_LENGTH = 3;
const FOLDER = [-1, 0, 0];
const ABSENT = [-2, 0, 0];

/** Returns a function that lists the files changed since. Of the ignored folders, it looks only into `packages`. */
export async function watchFiles(root: string): Promise<(packages: string[]) => Promise<string[]>> {
  const began = Date.now();
  const paths = await watched(root);
  // One flat array, to keep a large repository small in memory.
  const stamps = new Float64Array(paths.length * STAMP_LENGTH);
  for (const [index, path] of paths.entries()) stamps.set(stamp(root, path), index * STAMP_LENGTH);
  const hasChanged = (path: string, index: number): boolean =>
    stamp(root, path).some((value, field) => value !== stamps[index * STAMP_LENGTH + field]);
  return async (packages) => {
    const known = new Set(paths);
    const changed = [...paths.filter(hasChanged), ...(await watched(root)).filter((path) => !known.has(path))];
    return [
      ...changed,
      ...packages.flatMap((folder) => changedSince(folder, began)).map((path) => relative(root, path)),
    ];
  };
}

async function watched(root: string): Promise<string[]> {
  const [files, ignored] = await Promise.all([
    gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"]),
    listIgnored(root),
  ]);
  return files.concat(ignored, GIT_FILES).filter((path) => !path.endsWith("/"));
}

/** A file's size, time and mode. Of a folder, only that it is one. */
function stamp(root: string, path: string): number[] {
  const stat = entryAt(`${root}/${path}`);
  if (!stat) return ABSENT;
  return stat.isDirectory() ? FOLDER : [stat.size, stat.mtimeMs, stat.mode];
}

/** Goes by change times, which spares a first look at every installed file. A removal shows as its folder. */
function changedSince(path: string, ms: number): string[] {
  const stats = entryAt(path);
  const names = (stats?.isDirectory() && attempt(() => readdirSync(path))) || [];
  const below = names.flatMap((name) => changedSince(`${path}/${name}`, ms));
  return below.length === 0 && stats && stats.ctimeMs > ms ? [path] : below;
}
