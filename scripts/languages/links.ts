// What a language tells about which of a project's files import which.

import { posix } from "node:path";

/** The files of one commit. Paths are from the repository's root. */
export interface Project {
  paths: Set<string>;
  /** Of the source files, manifests and settings that were read. */
  texts: Map<string, string>;
}

export interface Link {
  /** The import as it is written. Empty where the language needs none, as within a package. */
  statement: string;
  /** The project's own files that it loads. Empty for a dependency. */
  files: string[];
  /** The modules that it loads from elsewhere. */
  outside?: string[];
  /** What the importer calls the imported file as a whole. */
  alias?: string;
  /** Whether all of their names can be used without a qualifier. */
  opens?: boolean;
  /** Whether the importer offers their names as its own. */
  passesOn?: boolean;
}

/** What tells code that stays inside its process. Any module that is not named here counts as an effect. */
export interface Harmless {
  modules: RegExp;
  /** Further modules that a test may use, such as its framework and those for files. */
  inTests: RegExp;
  /** Match code that reaches out with no import that can be read: to files, and to anything else. */
  files: RegExp;
  effects: RegExp;
}

/** Indexes a project once, and gives the function that reads one file's imports. */
export type Links = (project: Project) => (path: string, code: string) => Link[];

/** The folder of a path, empty at the root. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** A path's folders, the nearest first and the root last. */
export function foldersAbove(path: string): string[] {
  return path ? [folderOf(path), ...foldersAbove(folderOf(path))] : [];
}

export const joined = (...parts: string[]): string => posix.join(...parts).replace(/^\.$|^\.\/|\/$/g, "");

/** The items under each of their keys. */
export function indexBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) index.get(key)?.push(item) ?? index.set(key, [item]);
  return index;
}

/** The folder and text of each file with such a name. */
export function filesNamed({ texts }: Project, name: RegExp): { folder: string; text: string }[] {
  return [...texts].flatMap(([path, text]) =>
    name.test(posix.basename(path)) ? { folder: folderOf(path), text } : [],
  );
}
