// Notices when the user's files change during a run. Without a sandbox, nothing prevents it.

import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { attempt, entryAt } from "../base/disk.ts";
import { gitList } from "./git.ts";
import { listIgnored } from "./repository.ts";

const GIT_FILES = [".git/HEAD", ".git/config"];

/** Returns a function that lists the files changed since. Of the ignored folders, it looks only into `packages`. */
export async function watchFiles(root: string): Promise<(packages: string[]) => Promise<string[]>> {
  const began = Date.now();
  const before = await stamps(root);
  return async (packages) => {
    const after = await stamps(root, [...before.keys()]);
    return [
      ...[...after.keys()].filter((path) => after.get(path) !== before.get(path)),
      ...packages.flatMap((folder) => changedSince(folder, began)).map((path) => relative(root, path)),
    ];
  };
}

/** Each file's size, time and mode. Of a folder, only that it is one. */
async function stamps(root: string, known: string[] = GIT_FILES): Promise<Map<string, string>> {
  const files = await gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const paths = [...new Set(known.concat(files, await listIgnored(root)))].filter((path) => !path.endsWith("/"));
  return new Map(
    paths.map((path) => {
      const stat = entryAt(`${root}/${path}`);
      return [path, stat?.isDirectory() ? "folder" : `${stat?.size} ${stat?.mtimeMs} ${stat?.mode}`];
    }),
  );
}

/** Goes by change times, which spares a first look at every installed file. A removal shows as its folder. */
function changedSince(path: string, ms: number): string[] {
  const stats = entryAt(path);
  const names = (stats?.isDirectory() && attempt(() => readdirSync(path))) || [];
  const below = names.flatMap((name) => changedSince(`${path}/${name}`, ms));
  // A package manager's store shares files among projects, and each new link changes their change time.
  const changedAt = stats?.isFile() && stats.nlink > 1 ? stats.mtimeMs : stats?.ctimeMs;
  return below.length === 0 && Number(changedAt) > ms ? [path] : below;
}
