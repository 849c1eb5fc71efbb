// A repository's files, index and refs at one moment, to tell later what an agent changed.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { git } from "./git.ts";

export interface RepositoryState {
  /** A digest for each path, ignored ones too. */
  files: Record<string, string>;
  index: Record<string, string>;
  /** Branches, tags, the stash and worktrees. */
  refs: string;
}

/** Git's own files, the agent host's, and caches that merely running the code makes. */
const UNWATCHED = new Set([".git", ".claude", ".agents", "__pycache__", ".pytest_cache"]);

/** Too many to read, so their size and time stand for them. */
const INSTALLED = /^(\.venv|node_modules)\//;

export async function stateOf(repo: string): Promise<RepositoryState> {
  const files: Record<string, string> = {};
  const walk = (folder: string): void => {
    for (const entry of readdirSync(join(repo, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (UNWATCHED.has(entry.name)) continue;
      if (entry.isDirectory()) walk(path);
      else files[path] = entry.isFile() ? (INSTALLED.test(path) ? stamp : digest)(join(repo, path)) : "link";
    }
  };
  walk("");
  const [staged, ...refs] = await Promise.all([
    git(repo, "ls-files", "--stage", "-z"),
    git(repo, "for-each-ref"),
    git(repo, "worktree", "list", "--porcelain"),
  ]);
  const entries = staged.split("\0").filter(Boolean);
  return { files, index: Object.fromEntries(entries.map((each) => each.split("\t").reverse())), refs: refs.join("\n") };
}

/** The paths that differ, in the working tree or in the index. */
export function changedPaths(before: RepositoryState, after: RepositoryState): string[] {
  return Object.keys({ ...before.files, ...before.index, ...after.files, ...after.index }).filter(
    (path) => before.files[path] !== after.files[path] || before.index[path] !== after.index[path],
  );
}

const digest = (path: string): string => createHash("sha1").update(readFileSync(path)).digest("hex");

function stamp(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}`;
}
