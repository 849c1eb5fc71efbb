// Looks at folders that are not ours, where anything may be missing, unreadable or a broken link.

import { type Dirent, lstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";

export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function pathsIn(folder: string): string[] {
  return entriesOf(folder).map((entry) => join(folder, entry.name));
}

/** The entry itself, even when it is a link. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** What the path leads to. */
export function targetAt(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function isFolder(path: string): boolean {
  return targetAt(path)?.isDirectory() ?? false;
}

/** The folders above this one, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
