// Checks a commit out into a scratch tree, with its submodules and the files that git filters.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { copy, makeFolder, remove } from "../base/files.ts";
import { listFiles } from "../git/contents.ts";
import { pathsDifferingFrom } from "../git/diff.ts";
import { git, gitList } from "../git/git.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import { listIgnored, openRepository, readConfig } from "../git/repository.ts";

export interface Checkout {
  tracked: string[];
  /** Ignored files of the user's submodules, from the repository's root. */
  ignored: string[];
  notes: string[];
}

const FILE_SETTINGS = "^(core\\.(autocrlf|eol|symlinks)|filter\\..*\\.(smudge|process))$";

const coreOf = (settings: string[]): string[] => [
  ...settings.filter((setting) => setting.startsWith("core.")),
  "core.sparseCheckout=false",
];

/** The user's settings for line ends, links and filters. */
export function readFileSettings(repo: string): Promise<string[]> {
  return readConfig(repo, FILE_SETTINGS);
}

/** The user's settings that decide what bytes a checkout writes. */
export async function checkoutSettings(repo: string): Promise<string[]> {
  return coreOf(await readFileSettings(repo));
}

/** Registers an empty worktree. Git cannot add two at once, so this is apart from filling them. */
export async function addWorktree(privateRepo: PrivateRepository, commit: string, tree: string): Promise<boolean> {
  remove(tree);
  remove(join(privateRepo.path, "worktrees", basename(tree)));
  try {
    await git(
      privateRepo.path,
      ["worktree", "add", "--force", "--detach", "--no-checkout", tree, commit],
      privateRepo.own(),
    );
    return true;
  } catch {
    return false;
  }
}

/** `settings` is what `readFileSettings` gave. */
export async function fillTree(
  privateRepo: PrivateRepository,
  commit: string,
  tree: string,
  isWorktree: boolean,
  settings: string[],
): Promise<Checkout> {
  const checkout: Checkout = { tracked: [], ignored: [], notes: [] };
  if (!isWorktree)
    checkout.notes.push(
      "git worktrees are unavailable here, so both trees were exported whole; tests that call git may fail.",
    );
  const config = coreOf(settings);

  const fill = async (revision: string, prefix: string): Promise<void> => {
    const folder = join(tree, prefix);
    makeFolder(folder);
    const index = join(privateRepo.path, `${basename(tree)}-index`);
    remove(index);
    remove(`${index}.lock`);
    const exported = privateRepo.own({ config, env: { GIT_INDEX_FILE: index, GIT_WORK_TREE: folder } });
    const [paths] = await Promise.all([
      listFiles(privateRepo, revision),
      git(
        folder,
        ["read-tree", "--reset", "-u", "--no-recurse-submodules", revision],
        isWorktree && !prefix ? { config } : exported,
      ),
    ]);
    const submodules = paths.includes(".gitmodules")
      ? await listSubmodules(privateRepo, revision)
      : new Map<string, string>();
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
    checkout.notes.push(
      `Submodule ${path} at ${revision.slice(0, 12)} is not in this clone, so it is empty. git submodule update --init fetches it.`,
    );
  };

  await fill(commit, "");
  const filters = new Set(settings.flatMap((setting) => /^filter\.([\w-]+)\./.exec(setting)?.[1] ?? []));
  if (filters.size > 0) checkout.notes.push(...(await copyFiltered(privateRepo, commit, tree, [...filters])));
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
): Promise<string[]> {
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
  return raw.length
    ? [
        `These files go through a git filter, such as LFS, and are in their stored form on one side: ${raw.slice(0, 5).join(", ")}.`,
      ]
    : [];
}
