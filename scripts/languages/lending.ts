// What it takes to turn a fresh checkout into a tree that can run tests, and what comes of it.

import type { Env } from "../base/command.ts";
import type { Note } from "../model/note.ts";
import type { EnvChanges, Moves } from "./relocation.ts";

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
  /** The time of those files. */
  checkoutTime: Date;
  /** The user's environment. */
  env: Env;
  /** The user's `--setup` command installs into the tree, so none of their installed dependencies is lent. */
  ownInstall: boolean;
  /** The languages whose installed packages it does without, since it has no use for them or installs its own. */
  notLent: string[];
}

export interface Dependencies {
  env: EnvChanges;
  /** Ignored build outputs that were left out, with no trailing slash. */
  outputs: string[];
  /** Ignored paths that were too large to carry. */
  tooLarge: string[];
  /** The user's folders of installed packages. */
  borrowed: string[];
  notes: Note[];
}

/** What becomes of an ignored file or folder. An `input` is copied, and `installed` packages are lent by their language. */
export type IgnoredRole = "installed" | "outputs" | "unrelated" | "input";

export interface Lending extends NewTree {
  /** The ignored folders whose role is `installed`. */
  installed: string[];
  /** From the user's checkout to the tree. */
  moves: Moves;
  /** The variables that have been pointed at the tree. */
  moved: EnvChanges;
  packages: PackageCopier;
  /** Whether the tree gets this language's installed packages. */
  lends: boolean;
}

/** Gives a tree copies of installed packages, so that they resolve as at home and a write stays in the tree. */
export interface PackageCopier {
  /** Says that the tree depends on this folder of the user's. */
  borrow(folder: string): void;
  /** Copies a file, or a package's folder without its entry `skip`. */
  copy(from: string, to: string, skip?: string): void;
}

/** How a language's installed packages, caches and build outputs get into a tree, or stay out of it. */
export interface DependencyRules {
  /** For an ignored path of the user's checkout; undefined leaves it to other languages and the general rules. */
  roleOf?(repo: string, path: string, isFolder: boolean): IgnoredRole | undefined;
  /** Ignored files that name the checkout by its full path. */
  localSettings?: RegExp;
  /** Ignored files that an install makes, and that `--setup` therefore replaces. */
  installState?: RegExp;
  /** Copies an ignored file that needs more than a plain copy, and says whether it did. */
  carry?(repo: string, from: string, to: string): boolean;
  /** By a manifest's name, a pattern whose first group is a folder outside the project that it depends on. */
  neighbours?: Record<string, RegExp>;
  /** Folders that get a stand-in elsewhere than the same place in the tree, for the variables that name them. */
  moves?(newTree: NewTree, installed: string[]): Moves;
  lend?(lending: Lending): EnvChanges;
  installer?: Installer;
  /** Matches code in another language that may use its tools or packages. Git reads it too, as an extended pattern. */
  namedBy?: RegExp;
  /** What a cached baseline depends on: programs on PATH, variables, and files that an install changes. */
  programs: string[];
  variables: RegExp;
  marks?(repo: string, installed: string[], env: Env): string[];
}

/** How to tell that a diff changes dependencies, and how a side gets its own. */
export interface Installer {
  /** Matches the paths of manifests and lockfiles. */
  files: RegExp;
  /** Matches the names of the files beside which an install runs. */
  lockfiles: RegExp;
  /** What a file says of dependencies, and nothing else of it. The text of an absent file is empty. */
  dependenciesIn(name: string, text: string): unknown;
  /** A manifest without the lower bounds that ask for nothing newer than is installed. */
  withoutMetBounds?(name: string, text: string, installed: Set<string>): string;
  /** A lockfile's packages, each as `name@version`. */
  pinnedIn?(name: string, text: string): string[];
  /** The user's packages, in the same form. Absent where the tool takes each side's versions from a shared cache. */
  installed?(newTree: NewTree, installed: string[]): string[];
  /** Whether the user has installed the project in this folder, if that can be known. */
  isInstalledIn(folder: string): boolean | undefined;
  command(lockfile: string, installed: Set<string>): string | undefined;
}

export function tracks({ tracked }: NewTree, pattern: RegExp): boolean {
  return tracked.some((path) => pattern.test(path));
}
