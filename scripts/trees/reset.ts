// Puts a tree back as it was built, whatever a run did to it, so that no run sees another's leftovers.

import type { Stats } from "node:fs";
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { ancestorsOf, attempt, entryAt } from "../base/disk.ts";
import { copy, link, makeFolder, move, remove, replaceFile, setAllModified, setMode } from "../base/files.ts";
import { readJson } from "../base/read.ts";
import { git } from "../git/git.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { Tree } from "../model/review.ts";
import type { Built } from "./build.ts";
import { readEvents, unwatch, watchedDigest } from "./package-digest.ts";
import { Copier, type PackageCopy, readPackages, setInUse, writePackages } from "./packages.ts";

/** The record of a tree as it was built. */
interface Seal {
  /** By path: `d` and a folder's mode, `l` and a link's target, `f` and a file's change time and size, or `p` for a whole package. */
  stamps: Map<string, string>;
  /** Where a release without the pool stamped packages file by file: from each one to the user's own. */
  copies: Map<string, string>;
  /** The time of the files that the tree's git can write again. */
  checkoutMs: number;
  /** The languages whose compilers go by the files' times. */
  incremental: string[];
}

/** Something that a run made, altered or removed. */
export interface Leftover {
  path: string;
  /** When; infinite where that is not known. */
  ms: number;
}

const seals = new Map<string, Seal>();
/** Trees that this process has sealed or reset. A killed worker, or the agent, may have changed any other. */
const known = new Map<string, Promise<unknown>>();

const sealFile = (tree: Tree): string => join(tree.store, "seal.json");
export const originalOf = (tree: Tree, path: string): string => join(tree.store, "originals", path);

const PACKAGE = "p";

/** By path from the tree's root. */
function byPath(tree: Tree, copies: PackageCopy[]): Map<string, PackageCopy> {
  return new Map(copies.map((each) => [each.to.slice(tree.path.length + 1).replaceAll(sep, "/"), each]));
}

/** Of a package, only the entry that is no part of it. */
function namesIn(folder: string, copy: PackageCopy | undefined): string[] {
  return copy ? [copy.skip ?? []].flat() : readdirSync(folder);
}

function stampOf(path: string, stats: Stats): string {
  if (stats.isDirectory()) return `d${stats.mode & 0o7777}`;
  return stats.isSymbolicLink() ? `l${readlinkSync(path)}` : `f${stats.ctimeMs}:${stats.size}`;
}

/** Records the tree, and keeps a copy of each file that neither git nor the user's packages can give back. */
export function seal({ tree, tracked }: Built, time: Date, changed: string[]): void {
  const incremental = LANGUAGES.filter(
    (each) => each.incremental && tracked.some((path) => each.incremental?.manifest.test(path)),
  );
  const record: Seal = {
    stamps: new Map(),
    copies: new Map(),
    checkoutMs: time.getTime(),
    incremental: incremental.map(({ name }) => name),
  };
  const packages = byPath(tree, readPackages(tree.store).copies);
  const visit = (folder: string, inPackage?: PackageCopy): void => {
    for (const name of namesIn(join(tree.path, folder), inPackage)) {
      const path = folder + name;
      const full = `${tree.path}/${path}`;
      const stats = entryAt(full);
      if (!stats || (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink())) continue;
      record.stamps.set(path, packages.has(path) ? PACKAGE : stampOf(full, stats));
      if (stats.isDirectory()) visit(`${path}/`, packages.get(path));
      else if (stats.isFile() && stats.mtimeMs !== record.checkoutMs) copy(full, originalOf(tree, path));
    }
  };
  visit("");
  seals.set(tree.path, record);
  known.set(tree.path, Promise.resolve());
  keepOriginals(tree, changed);
  replaceFile(sealFile(tree), JSON.stringify({ ...record, stamps: [...record.stamps], copies: [] }));
}

function sealOf(tree: Tree): Seal {
  if (!seals.has(tree.path)) {
    const stored = readJson<Seal>(sealFile(tree)) as Seal;
    seals.set(tree.path, { ...stored, stamps: new Map(stored.stamps), copies: new Map(stored.copies) });
  }
  return seals.get(tree.path) as Seal;
}

/** A tree with no record cannot be reset, so the worker builds it again. */
export const isSealed = (tree: Tree): boolean => seals.has(tree.path) || Boolean(entryAt(sealFile(tree)));

export const isIncremental = (tree: Tree): boolean => sealOf(tree).incremental.length > 0;

/** Sets these files aside as they were built, so that they can be read while something lies over them. */
export function keepOriginals(tree: Tree, paths: string[]): void {
  for (const path of paths) {
    const original = originalOf(tree, path);
    if (!sealOf(tree).stamps.has(path) || entryAt(original)) continue;
    copy(join(tree.path, path), `${original}.draft`);
    move(`${original}.draft`, original);
  }
}

/** Where to read a path as the tree was built with it, even during a run. */
export function asBuilt(tree: Tree, path: string): string {
  if (!isSealed(tree)) return join(tree.path, path);
  const original = originalOf(tree, path);
  return entryAt(original) || !sealOf(tree).stamps.has(path) ? original : join(tree.path, path);
}

export async function resetUnlessKnown(tree: Tree): Promise<void> {
  if (!known.has(tree.path)) known.set(tree.path, reset(tree));
  await known.get(tree.path);
}

export async function reset(tree: Tree, beforeRemoval?: (path: string, full: string) => void): Promise<Leftover[]> {
  await readEvents();
  const { stamps, incremental } = sealOf(tree);
  const packages = byPath(tree, readPackages(tree.store).copies);
  const kept = LANGUAGES.flatMap((each) => (incremental.includes(each.name) && each.incremental?.keeps) || []);
  const leftovers: Leftover[] = [];
  const missing = new Set(stamps.keys());

  /** Removes all in a folder that is not as it was built, and says whether anything stays. */
  const clear = (folder: string, inPackage?: PackageCopy): boolean => {
    let holdsAny = false;
    for (const name of namesIn(`${tree.path}/${folder}`, inPackage)) {
      const path = folder + name;
      const full = `${tree.path}/${path}`;
      const stats = entryAt(full);
      if (!stats) continue;
      const stamp = stamps.get(path);
      const isSame = stampOf(full, stats) === stamp;
      let stays = stamp === undefined ? kept.some((pattern) => pattern.test(path)) : isSame;
      let ms = stats.isDirectory() ? stats.birthtimeMs : stats.ctimeMs;
      const copy = stamp === PACKAGE && packages.get(path);
      if (copy) {
        const now = watchedDigest(copy.to, copy.skip);
        stays = now?.digest === copy.digest;
        ms = now?.changedMs ?? Infinity;
        if (stays) clear(`${path}/`, copy);
        else unwatch(copy.to);
      } else if (stats.isDirectory() && (stamp !== undefined || !stays)) {
        const wasFolder = stamp?.[0] === "d";
        if (!isSame) setMode(full, wasFolder ? Number(stamp.slice(1)) : 0o755);
        stays = clear(`${path}/`) || wasFolder;
      }
      if (stays) missing.delete(path);
      else {
        leftovers.push({ path, ms });
        beforeRemoval?.(path, full);
        remove(full);
      }
      holdsAny ||= stays;
    }
    return holdsAny;
  };
  clear("");

  const altered = new Set(leftovers.map(({ path }) => path));
  for (const path of missing) if (!altered.has(path)) leftovers.push({ path, ms: Infinity });
  await restore(tree, [...missing]);
  setInUse(tree.store, false);
  return leftovers;
}

/** `paths` are in the order of the seal, with each folder before its entries. */
async function restore(tree: Tree, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const { stamps, copies, checkoutMs } = sealOf(tree);
  const listed = readPackages(tree.store);
  const [packages, copier] = [byPath(tree, listed.copies), new Copier(tree.store, listed.repo)];
  const fromGit: string[] = [];
  for (const path of paths) {
    const [full, stamp] = [join(tree.path, path), stamps.get(path) ?? ""];
    const root = [full, ...ancestorsOf(full)].find((folder) => copies.has(folder)) ?? "";
    const origin = copies.get(root);
    const old = stamp === PACKAGE && packages.get(path);
    if (old) {
      unwatch(old.to);
      attempt(() => packages.set(path, copier.copy(old.from, old.to, old.skip)));
    } else if (stamp[0] === "d") makeFolder(full, Number(stamp.slice(1)));
    else if (stamp[0] === "l") link(stamp.slice(1), full);
    else if (entryAt(originalOf(tree, path))) copy(originalOf(tree, path), full);
    else if (origin) attempt(() => copy(join(origin, relative(root, full)), full));
    else fromGit.push(path);
  }
  await copier.finish();
  if (paths.some((path) => packages.has(path)))
    writePackages(tree.store, { ...listed, copies: [...packages.values()] });
  if (fromGit.length > 0) {
    await git(tree.path, ["checkout-index", "--force", "-z", "--stdin"], { input: `${fromGit.join("\0")}\0` });
    setAllModified(tree.path, fromGit, new Date(checkoutMs));
  }
  const files = paths.filter((path) => entryAt(join(tree.path, path))?.isFile());
  // With its old time, such a compiler would go on using what it made of the mutant.
  if (isIncremental(tree)) setAllModified(tree.path, files, new Date());
  for (const path of files) stamps.set(path, stampOf(path, lstatSync(join(tree.path, path))));
}
