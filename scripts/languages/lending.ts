// What it takes to turn a fresh checkout into a tree that can run tests, and what comes of it.

import type { Env } from "../base/command.ts";

export interface NewTree {
  /** The user's checkout, as a real path. */
  repo: string;
  /** A fresh checkout. */
  tree: string;
  /** A writable folder of this tree's own, outside it. */
  store: string;
  /** What git ignores in the user's checkout, from its root. Folders end in `/`. */
  ignored: string[];
  /** The tree's tracked files. */
  tracked: string[];
  /** The user's environment. */
  env: Env;
  /** The user's `--setup` command installs into the tree, so none of their installed dependencies is lent. */
  ownInstall: boolean;
}

/** Variables laid over the user's environment. Null removes one. */
export type EnvChanges = Record<string, string | null>;

export interface Dependencies {
  env: EnvChanges;
  /** Ignored build outputs that were left out, with no trailing slash. */
  outputs: string[];
  /** Sentences for the report's Degradation notes. */
  notes: string[];
}
