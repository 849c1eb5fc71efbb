// Keeps green baselines, remembered findings, snapshots and the logs of reviews that stopped, in the user's cache folder for a week.

import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isInside, locate, realPath } from "../base/authority.ts";
import { makeFolder, remove, replaceFile } from "../base/files.ts";
import { hash, hashFiles } from "../base/hash.ts";
import { findCached, writableCache } from "../base/places.mjs";
import { readJson, readText } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import type { Snapshot } from "../git/snapshot.ts";
import type { NewLead } from "../model/lead.ts";
import type { Baseline, Started } from "../model/review.ts";
import { FORMAT } from "../model/review.ts";
import { type OldCheck, upgradeCheck } from "./migrate.ts";

const KEEP_MS = 7 * 24 * 60 * 60_000;

const entryName = (key: string): string => join("baselines", `${FORMAT}-${key}.json`);
const isExpired = (path: string): boolean =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEEP_MS;

export function cachedBaseline(key: string): Baseline | undefined {
  const baseline = kept<Baseline>(entryName(key));
  return baseline ? { ...baseline, cached: true, cost: { calls: 0, ms: 0 } } : undefined;
}

export function cacheBaseline(key: string, repo: string, baseline: Baseline): void {
  keep(entryName(key), repo, { ...baseline, log: "" });
}

/** A finding that `discard --remember` kept. */
export type Remembered = Pick<
  NewLead,
  "check" | "summary" | "location" | "judgement" | "answer" | "promise" | "fix"
> & {
  /** A digest of how it failed, values and all. */
  failureHash?: string;
};

const findingsName = ({ repo, currentBranch: branch }: Started, format: number = FORMAT): string =>
  join("findings", `${format}-${hash(`${repo}\0${branch}`)}.json`);

export function rememberedFindings(review: Started): Remembered[] {
  if (!review.remembers) return [];
  const old = kept<(Remembered & { check: OldCheck })[]>(findingsName(review, 1)) ?? [];
  return kept(findingsName(review)) ?? old.map((each) => ({ ...each, check: upgradeCheck(each.check) }));
}

/** Returns whether they could be kept. */
export function rememberFindings(review: Started, findings: Remembered[]): boolean {
  return keep(findingsName(review), review.repo, findings) !== undefined;
}

export const lastReviewOf = (repo: string, branch: string): string => hash(`${repo}\0${branch}`);

export const keptSnapshot = (key: string): Snapshot | undefined =>
  kept<Snapshot | null>(join("snapshots", key)) ?? undefined;

/** One that holds a secret is not kept, and the one before it no longer counts. */
export function keepSnapshot(key: string, repo: string, snapshot: Snapshot): void {
  keep(join("snapshots", key), repo, masked(snapshot.patch) === snapshot.patch ? snapshot : "null");
}

const savedName = (repo: string): string => join("saved", hash(repo));

export function rememberSaved(repo: string, paths: string[]): void {
  keep(savedName(repo), repo, hashFiles(repo, [...savedTests(repo), ...paths]));
}

/** The files that `save` has staged, and that are still as it wrote them. */
export function savedTests(repo: string): string[] {
  const saved = kept<Record<string, string>>(savedName(repo)) ?? {};
  const now = hashFiles(repo, Object.keys(saved));
  return Object.keys(saved).filter((path) => now[path] === saved[path]);
}

/** What the hook knows of a session: a stamp of the working tree when it last looked, and digests of what it has said. */
export interface Session {
  stamp: string;
  said: string[];
}

export const sessionOf = (key: string): Session | undefined => kept(join("sessions", key));

export const keepSession = (key: string, repo: string, session: Session): unknown =>
  keep(join("sessions", key), repo, session);

function kept<T>(name: string): T | undefined {
  const path = findCached(name);
  return path && !isExpired(path) ? readJson<T>(path) : undefined;
}

/** Copies a log out of a review that is about to be removed, and returns where it now is. */
export function keepLog(log: string, repo: string): string | undefined {
  return keep(join("logs", basename(log)), repo, readText(log) ?? "");
}

/** A cache is a convenience, so a failure to write it is no error. It holds no secret. */
function keep(name: string, repo: string, content: string | object): string | undefined {
  const cache = writableCache();
  if (!cache || isInside(repo, realPath(cache))) return undefined;
  const path = join(realPath(cache), name);
  const folder = dirname(path);
  locate("cache", folder);
  try {
    makeFolder(folder);
    for (const each of readdirSync(folder)) if (isExpired(join(folder, each))) remove(join(folder, each));
    replaceFile(
      path,
      typeof content === "string" ? masked({ output: content }).output : JSON.stringify(masked(content)),
    );
    return path;
  } catch {
    return undefined;
  }
}
