// Finds edits in the working tree that git leaves out of every diff.

import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { git, gitList } from "./git.ts";
import type { PrivateRepository } from "./private-repository.ts";

export interface HiddenEdits {
  /** Edited, but marked assume-unchanged or skip-worktree. */
  marked: string[];
  /** Submodules with uncommitted changes. */
  submodules: string[];
}

/** A tag in lower case is assume-unchanged, and S is skip-worktree. */
const ENTRY = /^(\S) (\d+) (\w+) \d\t(.*)$/;

export async function hiddenEdits(privateRepo: PrivateRepository): Promise<HiddenEdits> {
  const { root } = privateRepo.repository;
  const entries = (await gitList(root, ["ls-files", "-z", "-v", "--stage"], privateRepo.aside()))
    .filter((entry) => !entry.startsWith("H 1") || entry.startsWith("H 160000"))
    .map((entry) => ENTRY.exec(entry) ?? [])
    .map(([, tag = "", mode = "", id, path = ""]) => ({ tag, mode, id, path, stats: entryAt(join(root, path)) }));
  const flagged = entries.filter(({ tag, mode }) => /[a-zS]/.test(tag) && mode.startsWith("100"));
  const present = flagged.filter(({ stats }) => stats?.isFile());
  const input = present.map(({ path }) => `./${path}\n`).join("");
  const ids = input
    ? (await git(root, ["hash-object", "--stdin-paths"], privateRepo.aside({ input }))).split("\n")
    : [];
  // A sparse checkout leaves files out by skip-worktree, which is no edit.
  const deleted = flagged.filter(({ tag, stats }) => !stats && tag === "h");
  const marked = [...present.filter(({ id }, at) => id !== ids[at]), ...deleted].map(({ path }) => path);

  const submodules: string[] = [];
  for (const { mode, path } of entries) {
    if (mode !== "160000" || !entryAt(join(root, path, ".git"))) continue;
    const { config } = privateRepo.aside();
    if (await git(join(root, path), ["status", "--porcelain"], { config, accept: [128] })) submodules.push(path);
  }
  return { marked, submodules };
}
