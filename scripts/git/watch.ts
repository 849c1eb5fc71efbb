// Notices when the user's files change during a run. Tests run with the user's rights, so nothing prevents it.

import { entryAt } from "../base/disk.ts";
import { gitList } from "./git.ts";
import { listIgnored } from "./repository.ts";

const GIT_FILES = [".git/HEAD", ".git/config"];
const MAX_NAMED = 5;
const STAMP_LENGTH = 3;
const FOLDER = [-1, 0, 0];
const ABSENT = [-2, 0, 0];

/** Returns a function that gives a warning when any file has changed since. Ignored folders are not looked into. */
export async function watchFiles(root: string): Promise<() => Promise<string[]>> {
  const paths = await watched(root);
  // One flat array, to keep a large repository small in memory.
  const stamps = new Float64Array(paths.length * STAMP_LENGTH);
  for (const [index, path] of paths.entries()) stamps.set(stamp(root, path), index * STAMP_LENGTH);
  const hasChanged = (path: string, index: number): boolean =>
    stamp(root, path).some((value, field) => value !== stamps[index * STAMP_LENGTH + field]);
  return async () => {
    const known = new Set(paths);
    const changed = [...paths.filter(hasChanged), ...(await watched(root)).filter((path) => !known.has(path))];
    if (changed.length === 0) return [];
    const named =
      changed.slice(0, MAX_NAMED).join(", ") +
      (changed.length > MAX_NAMED ? ` and ${changed.length - MAX_NAMED} more` : "");
    return [
      `Warning: files in your repository changed while tests were running: ${named}. If you did not edit them, a test did.`,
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
