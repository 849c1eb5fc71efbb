// Keeps copies of installed packages in the cache between reviews. A copy is moved out and back, so one tree has it at a time.

import { statfsSync } from "node:fs";
import { basename, join } from "node:path";
import { isInside, locate, realPath } from "../base/authority.ts";
import { attempt, pathsIn } from "../base/disk.ts";
import { makeFolder, move, remove } from "../base/files.ts";
import { cacheFolders, writableCache } from "../base/places.mjs";

export const POOL_CAP: { bytes: number; days: number } = { bytes: 10 * 1024 ** 3, days: 7 };

/** All that is known of a copy. It is the copy's name in the pool, so no index or lock can be out of date. */
export interface Label {
  /** The digest of the user's folder that it was made from. */
  source: string;
  /** Its own digest, while nothing has written to it. */
  digest: string;
  bytes: number;
}

export interface Pooled extends Label {
  path: string;
  returnedMs: number;
}

/** The pool that folders can be moved to from this one, if any: a move does not cross file systems or mounts. */
export function openPool(near: string, repo: string): string | undefined {
  const poolIn = (cache: string): string => join(realPath(cache), "packages");
  const cache = writableCache((each) => {
    if (isInside(repo, poolIn(each))) return false;
    const trial = `trial-${process.pid}`;
    locate("cache", poolIn(each));
    for (const folder of [poolIn(each), join(near, trial)]) makeFolder(folder, 0o700);
    move(join(near, trial), join(poolIn(each), trial));
    remove(join(poolIn(each), trial));
    return true;
  });
  return cache && poolIn(cache);
}

/** The copies in a pool, the last returned first. */
export function listPool(pool: string): Pooled[] {
  const entries = pathsIn(pool).map((path) => {
    const [source = "", digest = "", bytes, returnedMs] = basename(path).split("-");
    return { path, source, digest, bytes: Number(bytes) || 0, returnedMs: Number(returnedMs) || 0 };
  });
  return entries.sort((a, b) => b.returnedMs - a.returnedMs);
}

export function putInPool(pool: string, folder: string, { source, digest, bytes }: Label): void {
  move(folder, join(pool, [source, digest, bytes, Date.now()].join("-")));
}

/** Removes what has expired, and then the oldest copies until `coming` more bytes fit. */
export function trimPool(pool: string, coming: number = 0): void {
  const entries = listPool(pool);
  const { bavail, bsize, blocks } = statfsSync(pool);
  // The pool never has more than half of the room that the disk would have without it.
  const share = blocks > 0 ? (bavail * bsize + bytesOf(entries) + coming) / 2 : Infinity;
  let room = Math.min(POOL_CAP.bytes, share) - coming;
  for (const { path, bytes, returnedMs } of entries) {
    room -= bytes;
    if (room < 0 || Date.now() - returnedMs > POOL_CAP.days * 86_400_000) attempt(() => remove(path));
  }
}

export const bytesOf = (copies: Label[]): number => copies.reduce((sum, { bytes }) => sum + bytes, 0);

/** Each pool that holds anything, with its size. */
export function poolSizes(): { path: string; bytes: number }[] {
  const pools = cacheFolders().map((cache) => join(cache, "packages"));
  return pools.map((path) => ({ path, bytes: bytesOf(listPool(path)) })).filter(({ bytes }) => bytes > 0);
}
