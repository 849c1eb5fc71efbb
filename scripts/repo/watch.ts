// Notices when the user's files change during a run. Tests run with the user's rights, so nothing prevents it.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { gitList } from "./git.ts";
import { listIgnored } from "./repository.ts";

const GIT_FILES = [".git/HEAD", ".git/config"];
const MAX_NAMED = 5;

/** Returns a function that gives a warning when any file has changed since. Ignored folders are not looked into. */
export async function watchFiles(root: string): Promise<() => Promise<string[]>> {
  const before = await stamps(root);
  return async () => {
    const after = await stamps(root);
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    if (changed.length === 0) return [];
    const named =
      changed.slice(0, MAX_NAMED).join(", ") +
      (changed.length > MAX_NAMED ? ` and ${changed.length - MAX_NAMED} more` : "");
    return [
      `Warning: files in your repository changed while tests were running: ${named}. If you did not edit them, a test did.`,
    ];
  };
}

async function stamps(root: string): Promise<Map<string, string>> {
  const lists = await Promise.all([
    gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
    listIgnored(root),
  ]);
  const paths = [...lists.flat(), ...GIT_FILES].filter((path) => !path.endsWith("/"));
  return new Map(paths.map((path) => [path, stamp(join(root, path))]));
}

function stamp(path: string): string {
  try {
    const stat = lstatSync(path);
    return stat.isDirectory() ? "folder" : `${stat.size} ${stat.mtimeMs} ${stat.mode}`;
  } catch {
    return "absent";
  }
}
