// The lock on a review: a folder with one file that names its holder. It outlives no holder, however that ends.

import { existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { move, remove, writeFile } from "../base/files.ts";
import { type Identity, identify, isRunning } from "../base/processes.ts";
import { readJson } from "../base/read.ts";
import { errnoOf } from "../base/stop.ts";

export interface Holder extends Identity {
  /** Process ids mean something only within one namespace, and a sandbox gives each command its own. */
  namespace: string;
  step: string;
}

export interface Lock {
  /** The holder touches this file to show, across namespaces, that it lives. */
  file: string;
  release(): void;
}

const SILENCE_MS = 5000;

export const NAMESPACE: string = existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";

function holderFiles(review: string): string[] {
  try {
    return readdirSync(join(review, "lock")).map((name) => join(review, "lock", name));
  } catch {
    return [];
  }
}

function livingHolder(file: string): Holder | undefined {
  const holder = readJson<Holder>(file);
  if (!holder) return undefined;
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (holder.namespace === NAMESPACE ? isRunning(holder) : Date.now() - touched < SILENCE_MS) ? holder : undefined;
}

export function lockHolder(review: string): Holder | undefined {
  return holderFiles(review).map(livingHolder).find(Boolean);
}

/** Takes the lock, or returns undefined when a living process has it. */
export function tryLock(review: string, step: string): Lock | undefined {
  const held = holderFiles(review);
  if (held.some(livingHolder)) return undefined;
  // Each holder's file has a name of its own, so this cannot remove that of a rival who got in first.
  for (const file of held) remove(file);
  const me: Holder = { ...(identify(process.pid) as Identity), namespace: NAMESPACE, step };
  const name = `${process.pid}-${Date.now()}`;
  const [draft, lock] = [join(review, `lock-${name}`), join(review, "lock")];
  writeFile(join(draft, name), JSON.stringify(me));
  try {
    // Windows does not rename onto an empty folder; elsewhere a rename succeeds only then.
    if (process.platform === "win32" && holderFiles(review).length === 0) remove(lock);
    move(draft, lock);
  } catch (error) {
    remove(draft);
    if (["ENOTEMPTY", "EEXIST", "EPERM"].includes(errnoOf(error) ?? "")) return undefined;
    throw error;
  }
  const file = join(lock, name);
  return { file, release: () => remove(file) };
}
