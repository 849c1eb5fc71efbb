// Checks a commit out into a scratch tree, with its submodules and the files that git filters.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { copy, makeFolder, setAllModified } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { listFiles } from "../git/contents.ts";
import { pathsDifferingFrom } from "../git/diff.ts";
import { git, gitList } from "../git/git.ts";
import type { Likeness } from "../git/likeness.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import { listIgnored, openRepository } from "../git/repository.ts";
import type { Note } from "../model/note.ts";
import { noteOn } from "../model/note.ts";

export interface Checkout {
  tracked: string[];
  /** Ignored files of the user's submodules, from the repository's root. */
  ignored: string[];
  notes: Note[];
}

/** The tree's own `.git` must be there already. The files get `time`, so that both sides have the same. */
export async function checkOut(
  privateRepo: PrivateRepository,
  commit: string,
  tree: string,
  likeness: Likeness,
  time: Date,
): Promise<Checkout> {
  const isSparse = likeness.settings.includes("core.sparsecheckout=true");
  const checkout: Checkout = { tracked: [], ignored: [], notes: [] };

  const fill = async (revision: string, prefix: string): Promise<void> => {
    const folder = join(tree, prefix);
    makeFolder(folder);
    const GIT_DIR = join(tree, ".git");
    const GIT_INDEX_FILE = join(GIT_DIR, prefix ? `index-${hash(prefix)}` : "index");
    const [all] = await Promise.all([
      listFiles(privateRepo, revision),
      git(folder, ["read-tree", "--reset", "-u", "--no-recurse-submodules", revision], {
        env: { GIT_DIR, GIT_INDEX_FILE, GIT_WORK_TREE: folder },
        config: prefix ? ["core.sparseCheckout=false"] : [],
      }),
    ]);
    const paths = isSparse ? all.filter((path) => entryAt(join(folder, path))) : all;
    const submodules = all.includes(".gitmodules")
      ? await listSubmodules(privateRepo, revision)
      : new Map<string, string>();
    // A submodule's files keep a time of their own, since the tree's git cannot restore them.
    if (!prefix) setAllModified(tree, paths, time);
    for (const path of paths) {
      const pinned = submodules.get(path);
      if (pinned) await fillSubmodule(pinned, prefix + path);
      else checkout.tracked.push(prefix + path);
    }
  };

  const fillSubmodule = async (revision: string, path: string): Promise<void> => {
    const theirs = join(privateRepo.repository.root, path);
    if (existsSync(join(theirs, ".git"))) {
      privateRepo.borrow((await openRepository(theirs)).objects);
      if (await git(privateRepo.path, ["cat-file", "-t", revision], privateRepo.own({ accept: [128] }))) {
        for (const each of await listIgnored(theirs)) checkout.ignored.push(`${path}/${each}`);
        return fill(revision, `${path}/`);
      }
    }
    checkout.notes.push({ code: "submodule-missing", path, commit: revision });
  };

  await fill(commit, "");
  await git(tree, ["update-index", "-q", "--refresh"], { accept: [1] });
  if (likeness.filters.length > 0)
    checkout.notes.push(...(await copyFiltered(privateRepo, commit, tree, likeness.filters)));
  return checkout;
}

/** Each submodule's commit, by its path. */
async function listSubmodules(privateRepo: PrivateRepository, revision: string): Promise<Map<string, string>> {
  const folders = await gitList(privateRepo.path, ["ls-tree", "-r", "-d", "-z", revision], privateRepo.own());
  const links = folders.map((entry) => /^160000 commit (\w+)\t(.*)$/s.exec(entry) ?? []);
  return new Map(links.flatMap(([, commit, path]) => (commit && path ? [[path, commit]] : [])));
}

/** Git stores such files as pointers or ciphertext. The user's copy serves where it is the same revision. */
async function copyFiltered(
  privateRepo: PrivateRepository,
  commit: string,
  tree: string,
  filters: string[],
): Promise<Note[]> {
  const { root } = privateRepo.repository;
  const pathspecs = filters.map((name) => `:(attr:filter=${name})`);
  const filtered = await gitList(root, ["ls-files", "-z", "--", ...pathspecs], privateRepo.aside());
  if (filtered.length === 0) return [];
  const differing = new Set(await pathsDifferingFrom(privateRepo, [commit, "--", ...pathspecs]));
  const raw: string[] = [];
  for (const path of filtered.filter((each) => existsSync(join(tree, each)))) {
    if (differing.has(path) || !existsSync(join(root, path))) raw.push(path);
    else copy(join(root, path), join(tree, path));
  }
  return noteOn("files-filtered", raw);
}
