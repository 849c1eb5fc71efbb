// What following a command yields: the plain steps that it comes down to, each with its folder and environment.

import { delimiter, dirname } from "node:path";
import { isInside } from "../../base/authority.ts";
import type { Env } from "../../base/command.ts";
import { quote } from "../../base/text.ts";

/** One word of a command: what the program receives, and how the shell is told so. */
export interface Word {
  value: string;
  text: string;
}

/** Stands in a value for what only running a command could tell. */
export const UNKNOWN = "\uFFFD";

export interface Scope {
  tree: string;
  /** Absolute. */
  cwd: string;
  /** The environment that the declared command starts in. */
  base: Env;
  /** What has been exported so far. */
  env: Env;
  /** Shell variables that are not exported. */
  vars: Env;
  /** `$0`, `$1` and so on. */
  args: string[];
  prefix: string[];
  /** The scripts and targets that led here, outermost first. */
  trail: string[];
  bash?: boolean;
}

export interface ShellStep {
  /** Empty for a compound command, which is not looked into. */
  argv: string[];
  /** The same for the shell, with globs and redirections. */
  shell: string;
  scope: Scope;
  /** Its failure does not end the command. */
  optional?: boolean;
  background?: boolean;
  /** It ends a script whose name says that it runs tests, so it prepares nothing for later steps. */
  endsSuite?: boolean;
}

export interface Follower {
  /** Follows shell text. `cd` and `export` in it change `scope`. */
  line(text: string, scope: Scope): ShellStep[];
  words(words: Word[], scope: Scope): ShellStep[];
  isRunner(step: ShellStep): boolean;
}

/** Looks through one kind of program. Undefined means that the words are not its kind, or cannot be followed. */
export type CommandWrapper = (words: Word[], scope: Scope, follow: Follower) => ShellStep[] | undefined;

export const literal = (value: string): Word => ({ value, text: quote(value) });
export const valuesIn = (words: Word[]): string[] => words.map((word) => word.value);
export const textOf = (words: Word[]): string => words.map((word) => word.text).join(" ");

export function lookUp(scope: Scope, name: string): string | undefined {
  return name === "PWD" ? scope.cwd : (scope.vars[name] ?? scope.env[name] ?? scope.base[name]);
}

/** The scope of a child process. */
export function child(scope: Scope, changes: Partial<Scope> = {}): Scope {
  return { ...scope, vars: {}, args: [], bash: false, ...changes, env: { ...scope.env, ...changes.env } };
}

/** A folder and those above it, as far as the tree's root. */
export function upwards(tree: string, folder: string): string[] {
  return folder === tree || !isInside(tree, folder) ? [folder] : [folder, ...upwards(tree, dirname(folder))];
}

export function pathWith(scope: Scope, folders: string[]): string {
  return [...folders, lookUp(scope, "PATH") ?? ""].join(delimiter);
}

const MAX_DEPTH = 24;

/** Follows a named script or target, once on any one trail. */
export function within(scope: Scope, tool: string, name: string, steps: (inner: Scope) => ShellStep[]): ShellStep[] {
  const mark = [tool, scope.cwd, name].join("\n");
  if (scope.trail.includes(mark) || scope.trail.length > MAX_DEPTH) return [];
  const found = steps({ ...scope, trail: [...scope.trail, mark] });
  const last = found.at(-1);
  const runsTests = /^(tests?|e2e|spec)\b/.test(name) && !/build|compile|setup|prep|gen|db|migrat|fixture/.test(name);
  return last && runsTests ? [...found.slice(0, -1), { ...last, endsSuite: true }] : found;
}

/** The names of the scripts and targets that hold a step. */
export function scriptsAround(step: ShellStep): string[] {
  return step.scope.trail.map((mark) => mark.slice(mark.lastIndexOf("\n") + 1));
}
