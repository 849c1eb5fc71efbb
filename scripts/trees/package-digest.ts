// Tells whether a package's folder has been written to: by a digest of its entries, which watches make needless while all is quiet.

import { type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { attempt, entryAt } from "../base/disk.ts";
import { hash } from "../base/hash.ts";
import { readText } from "../base/read.ts";

export interface Digest {
  digest: string;
  bytes: number;
  /** When an entry last changed. */
  changedMs: number;
}

/** Any write shows in a file's change time, which no program can set. A move of the whole folder does not show. */
export function digestOf(root: string, skip?: string, onFolder?: (path: string) => void): Digest {
  let [text, bytes, changedMs] = ["", 0, 0];
  const visit = (path: string, name: string): void => {
    const stats = lstatSync(path);
    changedMs = Math.max(changedMs, stats.ctimeMs);
    if (!stats.isDirectory()) {
      text += `${name}/${stats.ino}/${stats.ctimeMs}/${stats.size}/`;
      bytes += Math.max(stats.size, stats.blocks * 512);
      return;
    }
    onFolder?.(path);
    text += `${name}/${stats.ino}/${stats.mode}(`;
    for (const each of readdirSync(path)) if (path !== root || each !== skip) visit(`${path}/${each}`, each);
    text += ")";
  };
  visit(root, "");
  return { digest: hash(text), bytes, changedMs };
}

/** Only Linux has queued a write's event by the time that the writer ends. Elsewhere these limits are 0. */
const halfOfLimit = (name: string): number => Number(readText(`/proc/sys/fs/inotify/${name}`) ?? 0) / 2;
/** The other half is left to the user's own tools. */
let watchesLeft = halfOfLimit("max_user_watches");
/** A queue that overflows drops events without a word, so silence proves nothing after this many. */
const MAX_EVENTS = halfOfLimit("max_queued_events");
let events = 0;

interface Watched {
  watchers: FSWatcher[];
  isQuiet: boolean;
  /** The count of all events when it was last looked at. */
  events: number;
  /** No watch of its own sees a folder above it being replaced. */
  inode?: number;
  digest?: Digest;
}

const watched = new Map<string, Watched>();

/** Resolves once the events of all earlier writes have been read. */
export async function readEvents(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** The digest of a copy in a tree, if it can be read. From then on the copy is watched. */
export function watchedDigest(root: string, skip?: string): Digest | undefined {
  const [last, inode] = [watched.get(root), entryAt(root)?.ino];
  if (last?.isQuiet && last.digest && last.inode === inode && events - last.events < MAX_EVENTS) {
    last.events = events;
    return last.digest;
  }
  unwatch(root);
  const now: Watched = { watchers: [], isQuiet: true, events, inode };
  const onEvent = (): void => {
    events++;
    now.isQuiet = false;
  };
  const watchFolder = (path: string): void => {
    const watcher = watchesLeft > 0 && attempt(() => watch(path, { persistent: false }, onEvent).on("error", onEvent));
    if (watcher) {
      now.watchers.push(watcher);
      watchesLeft--;
    } else now.isQuiet = false;
  };
  watched.set(root, now);
  now.digest = attempt(() => digestOf(root, skip, watchFolder));
  return now.digest;
}

export function unwatch(root: string): void {
  for (const watcher of watched.get(root)?.watchers ?? []) {
    watcher.close();
    watchesLeft++;
    // The end of a watch takes a place in the queue too.
    events++;
  }
  watched.delete(root);
}
