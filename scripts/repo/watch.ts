// Notices when the user's files change during a run. Tests run with the user's rights, so nothing prevents it.

import { lstatSync } from "node:fs";
import { gitList } from "./git.ts";
import { listIgnored } from "./repository.ts";

const GIT_FILES = [".git/HEAD", ".git/config"];
const MAX_NAMED = 5;
const [FOLDER, ABSENT] = [-1, -2];

/** Returns a function that gives a warning when any file has changed since. Ignored folders are not looked into. */
export async function watchFiles(root: string): Promise<() => Promise<string[]>> {
  const paths = await watched(root);
  const stamps = Float64Array.from(paths, (path) => stamp(root, path));
  return async () => {
    const known = new Set(paths);
    const changed = [
      ...paths.filter((path, index) => stamp(root, path) !== stamps[index]),
      ...(await watched(root)).filter((path) => !known.has(path)),
    ];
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

/** One number, to keep a large repository small in memory. */
function stamp(root: string, path: string): number {
  try {
    const stat = lstatSync(`${root}/${path}`);
    return stat.isDirectory() ? FOLDER : stat.mtimeMs + stat.size + stat.mode;
  } catch {
    return ABSENT;
  }
}
