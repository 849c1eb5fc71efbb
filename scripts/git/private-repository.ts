// A private repository that borrows the user's objects, and snapshots of their index and working tree taken into it.

import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../base/disk.ts";
import { copy, remove, replaceFile, setModified } from "../base/files.ts";
import { readText } from "../base/read.ts";
import { badInput } from "../base/stop.ts";
import type { Repository } from "../model/review.ts";
import { type GitOptions, git, gitLine, gitList } from "./git.ts";
import { openRepository, requireRepository } from "./repository.ts";
import { skillCopyTest } from "./skill-copies.ts";

const AUTHOR = {
  GIT_AUTHOR_NAME: "jit-review",
  GIT_AUTHOR_EMAIL: "jit-review@localhost",
  GIT_COMMITTER_NAME: "jit-review",
  GIT_COMMITTER_EMAIL: "jit-review@localhost",
};

export class PrivateRepository {
  readonly repository: Repository;
  readonly path: string;

  constructor(repository: Repository, review: string) {
    this.repository = repository;
    this.path = join(review, "git");
  }

  async create(review: string): Promise<void> {
    const { objects, shallow, objectFormat } = this.repository;
    // By its name alone: given the whole path, a git that outlives a kill would remake a discarded review.
    const args = ["init", "--initial-branch=main", "--bare", "--template=", `--object-format=${objectFormat}`];
    await git(review, [...args, basename(this.path)], { env: { GIT_DEFAULT_REF_FORMAT: "files" } });
    this.borrow(objects);
    if (existsSync(shallow)) copy(shallow, join(this.path, "shallow"));
  }

  borrow(objects: string): void {
    const alternates = join(this.path, "objects/info/alternates");
    const listed = readText(alternates) ?? "";
    if (!listed.split("\n").includes(objects)) replaceFile(alternates, `${listed}${objects}\n`);
  }

  /** Options that make git, run in this private repository, find it even under `safe.bareRepository`. */
  own(options: GitOptions = {}): GitOptions {
    return { ...options, env: { GIT_DIR: this.path, ...options.env } };
  }

  /** Options under which git, run in the user's repository, writes only here. */
  aside(options: GitOptions = {}): GitOptions {
    const env = { GIT_INDEX_FILE: join(this.path, "snapshot-index"), GIT_OBJECT_DIRECTORY: join(this.path, "objects") };
    return { ...options, env, config: [...(options.config ?? []), `lfs.storage=${join(this.path, "lfs")}`] };
  }

  /** Starts over from a copy of the user's index. */
  copyIndex(): void {
    const { index } = this.repository;
    const snapshot = join(this.path, "snapshot-index");
    remove(snapshot);
    remove(`${snapshot}.lock`);
    if (!existsSync(index)) return;
    const { mtimeMs } = statSync(index);
    copy(index, snapshot);
    // Git rereads files as new as the index. With a later time here it would miss a same-size edit.
    setModified(snapshot, new Date(Math.floor(mtimeMs)));
  }

  /** The tree of the copied index. It refuses an unresolved conflict, which the working tree alone would not show. */
  async indexTree(): Promise<string> {
    const { root } = this.repository;
    return gitLine(root, ["write-tree"], this.aside()).catch(async (error: unknown) => {
      const [entry] = await gitList(root, ["ls-files", "-z", "--unmerged"], this.aside());
      if (!entry) throw error;
      throw badInput(
        "merge-conflict",
        `${entry.split("\t")[1]} has an unresolved merge conflict.`,
        "Resolve the conflicts and git add the files, or abort the merge. Committed ranges can be reviewed meanwhile.",
      );
    });
  }

  /** Commits the working tree, new files included. */
  async commitWorkingTree(parent: string): Promise<string> {
    await this.indexTree();
    const { root } = this.repository;
    // Claude Code's sandbox mounts /dev/null over the files that it guards, and git refuses to add a device.
    const isStub = (path: string): boolean => attempt(() => lstatSync(join(root, path)).isCharacterDevice()) ?? false;
    const update = (): Promise<string> => git(root, ["add", "--update"], this.aside());
    await update().catch(async (error: unknown) => {
      const stubs = (await gitList(root, ["ls-files", "-z"], this.aside())).filter(isStub);
      if (stubs.length === 0) throw error;
      await git(root, ["update-index", "--skip-worktree", "--", ...stubs], this.aside());
      await update();
    });
    const others = await gitList(root, ["ls-files", "-z", "--others", "--exclude-standard"], this.aside());
    const isSkill = skillCopyTest(root, others);
    // An entry that ends in a slash is a repository nested in this one.
    const input = others
      .flatMap((path) => (path.endsWith("/") || isSkill(path) || isStub(path) ? [] : `${path}\0`))
      .join("");
    if (input) await git(root, ["update-index", "--add", "--replace", "-z", "--stdin"], this.aside({ input }));
    return this.commit(await gitLine(root, ["write-tree"], this.aside()), parent);
  }

  commit(tree: string, parent: string): Promise<string> {
    const args = ["commit-tree", "--no-gpg-sign", "-p", parent, "-m", "Snapshot", tree];
    return gitLine(this.path, args, this.own({ env: AUTHOR }));
  }
}

/** The private repository of a review that has started. */
export async function openPrivateRepository(repo: string, review: string): Promise<PrivateRepository> {
  requireRepository(repo);
  return new PrivateRepository(await openRepository(repo), review);
}
