// Tells whether a package's folder has been written to: by a digest of its entries, which watches make needless while all is quiet.

import { type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { attempt, entriesOf, entryAt } from "../base/disk.ts";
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
  const numbers: number[] = [];
  const visit = (path: string, name: string): void => {
    const stats = lstatSync(path);
    changedMs = Math.max(changedMs, stats.ctimeMs);
    if (!stats.isDirectory()) {
      text += `${name}/`;
      numbers.push(stats.ino, stats.ctimeMs, stats.size);
      bytes += Math.max(stats.size, stats.blocks * 512);
      return;
    }
    onFolder?.(path);
    text += `${name}/${stats.ino}/${stats.mode}(`;
    for (const each of readdirSync(path)) if (path !== root || each !== skip) visit(`${path}/${each}`, each);
    text += ")";
  };
  visit(root, "");
  return { digest: hash(text + hash(Buffer.from(new Float64Array(numbers).buffer))), bytes, changedMs };
}

/** Only Linux has queued a write's event by the time that the writer ends. Elsewhere these limits are 0. */
const halfOfLimit = (name: string): number => Number(readText(`/proc/sys/fs/inotify/${name}`) ?? 0) / 2;
/** The other half is left to the user's own tools. */
let watchesLeft = halfOfLimit("max_user_watches");
/** A queue that overflows drops events without a word, so silence proves nothing after this many. */
const MAX_EVENTS = halfOfLimit("max_queued_events");
let events = 0;

/** Watches on some folders. */
class Watch {
  private readonly watchers: FSWatcher[] = [];
  private mayHaveChanged = false;
  /** The count of all events when it was last asked. */
  private events = events;

  add(folder: string): void {
    const onEvent = (): void => {
      events++;
      this.mayHaveChanged = true;
    };
    const watcher =
      watchesLeft > 0 && attempt(() => watch(folder, { persistent: false }, onEvent).on("error", onEvent));
    if (watcher) {
      this.watchers.push(watcher);
      watchesLeft--;
    } else this.mayHaveChanged = true;
  }

  isQuiet(): boolean {
    this.mayHaveChanged ||= events - this.events >= MAX_EVENTS;
    this.events = events;
    return !this.mayHaveChanged;
  }

  close(): void {
    this.mayHaveChanged = true;
    for (const watcher of this.watchers.splice(0)) {
      watcher.close();
      watchesLeft++;
      // The end of a watch takes a place in the queue too.
      events++;
    }
  }
}

/** With the copy's inode, since no watch of its own sees a folder above it being replaced. */
const watched = new Map<string, { watch: Watch; inode?: number; digest?: Digest }>();

/** Resolves once the events of all earlier writes have been read. */
export async function readEvents(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** The digest of a copy in a tree, if it can be read. From then on the copy is watched. */
export function watchedDigest(root: string, skip?: string): Digest | undefined {
  const [last, inode] = [watched.get(root), entryAt(root)?.ino];
  if (last?.digest && last.inode === inode && last.watch.isQuiet()) return last.digest;
  unwatch(root);
  const watch = new Watch();
  const digest = attempt(() => digestOf(root, skip, (folder) => watch.add(folder)));
  watched.set(root, { watch, inode, digest });
  return digest;
}

export function unwatch(root: string): void {
  watched.get(root)?.watch.close();
  watched.delete(root);
}

/** Returns a function that tells whether anything below these folders may have been written since. */
export function watchBelow(roots: string[]): () => Promise<boolean> {
  const watch = new Watch();
  const visit = (folder: string): void => {
    watch.add(folder);
    if (!watch.isQuiet()) return;
    for (const entry of entriesOf(folder)) if (entry.isDirectory()) visit(`${folder}/${entry.name}`);
  };
  roots.forEach(visit);
  return async () => {
    await readEvents();
    const isQuiet = watch.isQuiet();
    watch.close();
    return !isQuiet;
  };
}
