// Rewrites a runner's declared arguments: keeps its options, drops those that would hide a test, sets paths aside.

import { basename } from "node:path";

export interface OptionRules {
  /** Options that are kept and take the next word as their value. Any other option is a kept flag. */
  valued?: readonly string[];
  /** Options that are kept and take every word up to the next option. */
  lists?: readonly string[];
  /** Flags that are dropped, also in the form `--flag=value`. A name that ends in `*` is a prefix. */
  drop?: readonly string[];
  /** Options that are dropped with their value. */
  dropValued?: readonly string[];
  /** Those of the dropped options that pick tests. They stay for the project's own tests. */
  filters?: readonly string[];
  /** Tells the value of an option that no list names from a path. Without it, such a word is a path. */
  isValue?(word: string): boolean;
}

export interface Sifted {
  options: string[];
  /** Paths, globs and other words that belong to no option. */
  positionals: string[];
  /** Both, in their declared order. */
  words: string[];
}

export function sift(args: readonly string[], rules: OptionRules, isOwn: boolean = false): Sifted {
  const options: string[] = [];
  const positionals: string[] = [];
  const words: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (word === "--") continue;
    if (!word.startsWith("-")) {
      positionals.push(word);
      words.push(word);
      continue;
    }
    const [name = ""] = word.split("=", 1);
    const named = (list: readonly string[] = []): boolean =>
      list.some((each) => (each.endsWith("*") ? name.startsWith(each.slice(0, -1)) : each === name));
    const following = args.slice(at + 1);
    const nextOption = following.findIndex((each) => each.startsWith("-"));
    const free = nextOption < 0 ? following.length : nextOption;
    let values = 0;
    if (name !== word) values = 0;
    else if (named(rules.lists)) values = free;
    else if (named(rules.valued)) values = 1;
    else if (named(rules.dropValued)) values = Math.min(free, 1);
    else if (free > 0 && rules.isValue?.(following[0] ?? "")) values = 1;
    const isKept = (isOwn && named(rules.filters)) || !(named(rules.drop) || named(rules.dropValued));
    if (isKept) for (const list of [options, words]) list.push(word, ...following.slice(0, values));
    at += values;
  }
  return { options, positionals, words };
}

/** Every value given to an option, as `--name value` or `--name=value`. */
export function valuesOf(args: readonly string[], ...names: string[]): string[] {
  return args.flatMap((word, at) => {
    if (names.includes(word)) return args.slice(at + 1, at + 2);
    const name = names.find((each) => word.startsWith(`${each}=`));
    return name ? [word.slice(name.length + 1)] : [];
  });
}

/** The index of the first word, from `from` on, that is neither an option nor the value of one in `valued`. */
export function firstPositional(args: readonly string[], valued: readonly string[] = [], from: number = 1): number {
  let at = from;
  while (args[at]?.startsWith("-")) {
    if (args[at] === "--") return at + 1;
    at += valued.includes(args[at] ?? "") ? 2 : 1;
  }
  return at;
}

/** A program's name without its folder and without the extension of a launcher. */
export function programName(word: string = ""): string {
  return basename(word).replace(/\.(exe|cmd|bat|[cm]?js)$/, "");
}

/** A list of names written as one string. */
export function names(text: string): string[] {
  return text.trim().split(/\s+/);
}
