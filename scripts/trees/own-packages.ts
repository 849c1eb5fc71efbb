// Gets rid of the packages that a tree installed for itself, without making `discard` wait for their deletion.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { attempt } from "../base/disk.ts";
import { move } from "../base/files.ts";
import { detach } from "../base/processes.ts";
import { listIgnored } from "../git/repository.ts";
import type { Tree } from "../model/review.ts";
import { readPackages, writePackages } from "./packages.ts";
import { openPool, trimPool } from "./pool.ts";
import { originalOf } from "./reset.ts";
import { survey } from "./survey.ts";

const REMOVE = "for (const path of process.argv.slice(1)) fs.rmSync(path, { recursive: true, force: true })";

/** Records their folders, and those of the copies that a reset restores them from. */
export async function listOwnPackages(tree: Tree): Promise<void> {
  const { installed, vendored } = survey(tree.path, await listIgnored(tree.path));
  const own = [...installed, ...vendored].flatMap((path) => [join(tree.path, path), originalOf(tree, path)]);
  const packages = readPackages(tree.store);
  writePackages(tree.store, { ...packages, own });
  const pool = openPool(tree.store, packages.repo);
  if (pool) attempt(() => trimPool(pool));
}

/** They wait in the pool under names that count as expired, so a later review finishes a deletion that was killed. */
export function dropOwnPackages(store: string): void {
  const { repo, own = [] } = readPackages(store);
  const pool = own.length > 0 && openPool(store, repo);
  if (!pool) return;
  const spent = own.map((folder) => {
    const path = join(pool, randomUUID().replaceAll("-", ""));
    attempt(() => move(folder, path));
    return path;
  });
  detach([process.execPath, "-e", REMOVE, ...spent], {}, join(store, "removal.log"));
}
