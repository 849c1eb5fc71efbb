// Records the process groups that a review has running, so that they can be ended even after its worker was killed.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { remove, writeFile } from "../base/files.ts";
import { endMarked, type Identity, identify, isRunning, killGroup, MARK, signal } from "../base/processes.ts";
import { readJson } from "../base/read.ts";
import { lockHolder, NAMESPACE } from "./lock.ts";

const GRACE_MS = 2000;

export function trackGroup(review: string, pid: number): () => void {
  const file = join(review, "groups", String(pid));
  writeFile(file, JSON.stringify({ pid, ...identify(pid), namespace: NAMESPACE }));
  return () => remove(file);
}

export function endGroups(review: string): void {
  const folder = join(review, "groups");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const group = readJson<Identity & { namespace: string }>(join(folder, name));
    // An id that now names another process is not ours to end.
    if (group?.namespace === NAMESPACE && isRunning(group)) killGroup(group.pid);
    remove(join(folder, name));
  }
}

/** Ends the review's worker, if it has one, and all that it started. */
export async function endWorker(review: string): Promise<void> {
  const holder = lockHolder(review);
  if (holder?.namespace === NAMESPACE && holder.step.startsWith("work")) {
    signal(holder.pid, "SIGTERM");
    const deadline = Date.now() + GRACE_MS;
    while (isRunning(holder) && Date.now() < deadline) await sleep(10);
    // Its own group holds its git commands.
    killGroup(holder.pid);
  }
  endGroups(review);
}

/** Ends what no record names: a worker yet to take the lock, a command started just before a kill, a daemon. */
export const endStrays = (review: string): Promise<void> => endMarked(MARK, review);
