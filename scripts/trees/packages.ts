// Gives trees private copies of the user's installed packages, from the pool where it has them, and takes them back.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../base/disk.ts";
import { beginCopy, makeFolder, move, remove, replaceFile, writeFile } from "../base/files.ts";
import { readJson } from "../base/read.ts";
import { indexBy } from "../languages/links.ts";
import { digestOf, unwatch, watchedDigest } from "./package-digest.ts";
import { bytesOf, type Label, listPool, openPool, type Pooled, putInPool, trimPool } from "./pool.ts";

/** One package's folder in a tree. */
export interface PackageCopy extends Label {
  from: string;
  to: string;
  /** The name of an entry that is no part of it, and may hold other packages. */
  skip?: string;
}

/** What a tree's store says of its packages. */
export interface Packages {
  repo: string;
  copies: PackageCopy[];
  /** The folders of those that it installed for itself. */
  own?: string[];
}

const listFile = (store: string): string => join(store, "packages.json");
const inUseFile = (store: string): string => join(store, "in-use");

export const readPackages = (store: string): Packages => readJson(listFile(store)) ?? { repo: "", copies: [] };
export const writePackages = (store: string, all: Packages): void => replaceFile(listFile(store), JSON.stringify(all));

/** From the start of a run until its reset, and so after a kill, the copies are not known to be clean. */
export function setInUse(store: string, isInUse: boolean): void {
  if (isInUse) writeFile(inUseFile(store), "");
  else remove(inUseFile(store));
}

/** Serves the trees that are built together, so that each of the user's packages is read once. */
export class Copier {
  private readonly near: string;
  private readonly repo: string;
  private readonly sources = new Map<string, Label>();
  private readonly pending: { copy: PackageCopy; finish(): Promise<void> }[] = [];
  private pool?: { path?: string; bySource: Map<string, Pooled[]> };
  private finished: Promise<void> = Promise.resolve();

  /** `near` is a folder of the review. */
  constructor(near: string, repo: string) {
    this.near = near;
    this.repo = repo;
  }

  /** The folders are there at once, and the files after `finish`. */
  copy(from: string, to: string, skip?: string): PackageCopy {
    if (!this.sources.has(from)) {
      const { digest, bytes } = digestOf(from, skip);
      this.sources.set(from, { source: digest, digest: "", bytes });
    }
    const copy: PackageCopy = { ...(this.sources.get(from) as Label), from, to, skip };
    if (!this.takeFromPool(copy)) this.pending.push({ copy, finish: beginCopy(from, to, skip && join(from, skip)) });
    return copy;
  }

  finish(): Promise<void> {
    this.finished = this.finished.then(async () => {
      const pending = this.pending.splice(0);
      for (const { copy, finish } of pending) {
        await finish();
        copy.digest = watchedDigest(copy.to, copy.skip)?.digest ?? "";
      }
    });
    return this.finished;
  }

  /** Deleting is slow, so room for these is made now and not in `discard`. */
  makeRoomFor(copies: PackageCopy[]): void {
    const pool = this.pool?.path;
    if (pool) attempt(() => trimPool(pool, bytesOf(copies)));
  }

  private takeFromPool(copy: PackageCopy): boolean {
    if (!this.pool) {
      const path = openPool(this.near, this.repo);
      this.pool = { path, bySource: indexBy(path ? listPool(path) : [], ({ source }) => [source]) };
    }
    const offered = this.pool.bySource.get(copy.source) ?? [];
    for (let next = offered.shift(); next; next = offered.shift()) {
      const { path, digest } = next;
      makeFolder(join(copy.to, ".."));
      // Another review may have taken it, or the cache may be gone.
      attempt(() => move(path, copy.to));
      copy.digest = digest;
      if (watchedDigest(copy.to)?.digest === digest) return true;
      unwatch(copy.to);
      remove(copy.to);
    }
    return false;
  }
}

/** Moves a tree's clean copies to the pool. Whatever stays goes with the tree. */
export function returnPackages(store: string): void {
  const { repo, copies } = readPackages(store);
  for (const { to } of copies) unwatch(to);
  const pool = copies.length > 0 && openPool(store, repo);
  if (!pool) return;
  const isInUse = existsSync(inUseFile(store));
  // Inner ones first.
  for (const copy of copies.toSorted((a, b) => b.to.length - a.to.length)) {
    // A folder such as `.prisma` is generated from the project's settings, and may hold a secret.
    if (basename(copy.to).startsWith(".") || copy.bytes === 0) continue;
    attempt(() => {
      if (isInUse && digestOf(copy.to, copy.skip).digest !== copy.digest) return;
      if (copy.skip) remove(join(copy.to, copy.skip));
      putInPool(pool, copy.to, copy);
    });
  }
  attempt(() => trimPool(pool));
}
