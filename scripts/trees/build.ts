// Builds scratch trees that look like the user's checkout: checked out, then given what git does not track.

import { dirname, join } from "node:path";
import type { Env } from "../base/command.ts";
import { attempt, entriesOf, entryAt } from "../base/disk.ts";
import { cleanEnv } from "../base/environment.ts";
import { makeFolder, remove } from "../base/files.ts";
import { badInput } from "../base/stop.ts";
import { listed } from "../base/text.ts";
import { allOrThrow } from "../base/together.ts";
import { readLikeness, writeGitFolder } from "../git/likeness.ts";
import { PrivateRepository } from "../git/private-repository.ts";
import { listIgnored } from "../git/repository.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Dependencies, NewTree } from "../languages/lending.ts";
import type { Side } from "../model/change.ts";
import type { Scope, Started, Tree } from "../model/review.ts";
import { checkOut } from "./checkout.ts";
import { addDependencies } from "./dependencies.ts";
import { type Install, installsFor } from "./installs.ts";
import { Copier, readPackages, returnPackages } from "./packages.ts";

/** Which tree to build, and where. */
export type Order = Pick<Tree, "path" | "store" | "commit" | "side">;

export interface Built extends Pick<Dependencies, "outputs" | "notes"> {
  tree: Tree;
  tracked: string[];
  /** What the user's checkout has and the tree lacks, apart from build outputs and caches. */
  leftOut: string[];
  /** What must still run in it. */
  installs: Install[];
}

/** The time of every checked-out file. It lies a whole second back, so that git sees even a same-size edit. */
export function checkoutTime({ created }: Started): Date {
  return new Date((Math.floor(Date.parse(created) / 1000) - 2) * 1000);
}

/** Builds the trees side by side, and gives the user's ignored files too. */
export async function buildTrees(
  review: Started & Pick<Scope, "unusedLanguages">,
  orders: Order[],
): Promise<{ built: Built[]; ignored: string[] }> {
  const { repo, repository, folder } = review;
  const privateRepo = new PrivateRepository(repository, folder);
  const [likeness, ignored] = await Promise.all([readLikeness(repository), listIgnored(repo)]);
  const [time, copier] = [checkoutTime(review), new Copier(folder, repo)];
  const empty = likeness.untracked.flatMap((path) => (path.endsWith("/") ? emptyFolders(repo, path) : []));

  const build = async (order: Order): Promise<Built> => {
    const { path, store, commit, side } = order;
    removeTree(order);
    makeFolder(store);
    writeGitFolder(privateRepo, likeness, path, review.heads?.[side] ?? commit, review.branch);
    const { tracked, ...checkout } = await checkOut(privateRepo, commit, path, likeness, time);
    if (commit === review.commits.diff) requireChanged(review, path);
    for (const each of empty) attempt(() => makeFolder(join(path, each)));
    const newTree: NewTree = {
      repo,
      tree: path,
      store,
      tracked,
      ignored: [...ignored, ...checkout.ignored],
      checkoutTime: time,
      env: { ...cleanEnv(), ...variablesOf(review, side) },
      ownInstall: Boolean(review.setup),
      notLent: review.unusedLanguages ?? [],
    };
    const installs = review.setup ? [] : await installsFor(review, privateRepo, commit, newTree);
    const notLent = [...newTree.notLent, ...installs.flatMap(({ replaces }) => replaces ?? [])];
    const { env, borrowed, tooLarge, notes, ...rest } = await addDependencies({ ...newTree, notLent }, copier);
    const leftOut = [...tooLarge, ...likeness.untracked.map((each) => each.replace(/\/$/, ""))].filter(
      (each) => !entryAt(join(path, each)),
    );
    return {
      ...rest,
      tree: { ...order, env, borrowed },
      tracked,
      leftOut,
      installs,
      notes: [...checkout.notes, ...notes],
    };
  };
  const built = await allOrThrow(orders.map(build));
  copier.makeRoomFor(orders.flatMap(({ store }) => readPackages(store).copies));
  return { built, ignored };
}

export function removeTree({ path, store }: Pick<Tree, "path" | "store">): void {
  returnPackages(store);
  for (const each of [dirname(path), store]) remove(each);
}

/** A sparse checkout may leave out the very code that is under review. */
function requireChanged({ files }: Started, tree: string): void {
  const paths = files.flatMap(({ path, status }) => (status !== "deleted" && isProductFile(path) ? path : []));
  const absent = paths.filter((path) => !entryAt(join(tree, path)));
  if (absent.length === 0) return;
  throw badInput(
    "outside-sparse-checkout",
    `The diff changes ${listed(absent)}, which your sparse checkout leaves out.`,
    "Add those folders with git sparse-checkout add, or review the rest with --path.",
  );
}

/** What `--env` sets for one side. */
export function variablesOf({ env = {} }: Started, side: Side): Env {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value.replaceAll("{side}", side)]));
}

/** Git cannot track these, but tests may write into them. */
function emptyFolders(repo: string, path: string): string[] {
  const entries = entriesOf(join(repo, path));
  if (entries.length === 0) return [path];
  return entries.every((entry) => entry.isDirectory())
    ? entries.flatMap(({ name }) => emptyFolders(repo, join(path, name)))
    : [];
}
