// Builds scratch trees that are ready to run in: checked out, then given their dependencies.

import { basename, dirname, join } from "node:path";
import { cleanEnv } from "../base/environment.ts";
import { makeFolder, remove } from "../base/files.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import { listIgnored } from "../git/repository.ts";
import type { Tree } from "../model/review.ts";
import { addWorktree, fillTree, readFileSettings } from "./checkout.ts";
import { addDependencies } from "./dependencies.ts";

export interface Order {
  commit: string;
  path: string;
}

export interface Built {
  tree: Tree;
  outputs: string[];
  notes: string[];
}

/** Builds the trees side by side, and gives the user's ignored files too. `ownInstall` says that `--setup` follows. */
export async function buildTrees(
  privateRepo: PrivateRepository,
  orders: Order[],
  ownInstall: boolean,
): Promise<{ built: Built[]; ignored: string[] }> {
  const { root } = privateRepo.repository;
  const addWorktrees = async (): Promise<boolean[]> => {
    const added: boolean[] = [];
    for (const { commit, path } of orders) added.push(await addWorktree(privateRepo, commit, path));
    return added;
  };
  const [areWorktrees, settings, ignored] = await Promise.all([
    addWorktrees(),
    readFileSettings(root),
    listIgnored(root),
  ]);
  const settled = await Promise.allSettled(
    orders.map(async ({ commit, path }, index): Promise<Built> => {
      const checkout = await fillTree(privateRepo, commit, path, areWorktrees[index] ?? false, settings);
      const store = join(dirname(path), "stores", basename(path));
      remove(store);
      makeFolder(store);
      const { env, outputs, notes } = await addDependencies({
        repo: root,
        tree: path,
        store,
        ignored: [...ignored, ...checkout.ignored],
        tracked: checkout.tracked,
        env: cleanEnv(),
        ownInstall,
      });
      return { tree: { path, commit, env }, outputs, notes: [...checkout.notes, ...notes] };
    }),
  );
  // Both have ended before either throws, so that nothing still writes to a review that is being removed.
  const built = settled.map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
  return { built, ignored };
}
