// Finds the test and build commands that a repository's instruction files declare. Any doubt is left to the user.

import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { Stop } from "../base/stop.ts";
import { isProse } from "../model/file-kinds.ts";
import { instructionsIn, type SourcedMention } from "./instructions/files.ts";
import { asBuild, asTests, isCommandSection, type Purpose, RANKS, type Weighed, weigh } from "./instructions/rank.ts";

export interface Candidate {
  command: string;
  /** The instruction file's folder from the repository's root; "" for the root. */
  cwd: string;
  /** Such as `AGENTS.md:12`. */
  source: string;
}

export type Declaration =
  { found: "one"; candidate: Candidate } | { found: "several"; candidates: Candidate[] } | { found: "none" };

type Entry = SourcedMention & Weighed;

const MAX_CANDIDATES = 12;
const NONE: Declaration = { found: "none" };

/** The one clearly declared build command. */
export function findBuildCommand(root: string, changedPaths: string[]): Candidate | undefined {
  const declared = findIfReadable(root, changedPaths, asBuild);
  return declared.found === "one" ? declared.candidate : undefined;
}

/** For callers that can do without: instructions that cannot be read declare nothing. */
export function findIfReadable(root: string, changedPaths: string[], purpose?: Purpose): Declaration {
  try {
    return findDeclaredCommand(root, changedPaths, purpose);
  } catch (error) {
    if (error instanceof Stop) return NONE;
    throw error;
  }
}

export function findDeclaredCommand(root: string, changedPaths: string[], purpose: Purpose = asTests): Declaration {
  const realRoot = realpathSync(root);
  const known = new Map<string, Declaration>();
  const nearest = (folder: string): Declaration => {
    let answer = known.get(folder);
    if (!answer) {
      answer = declaredIn(realRoot, folder, purpose);
      if (folder && answer.found === "none") answer = nearest(parentOf(folder));
      known.set(folder, answer);
    }
    return answer;
  };

  const code = changedPaths.filter((path) => !isProse(path));
  const folders = [...new Set((code.length > 0 ? code : changedPaths).map(parentOf))];
  const answers = [...new Set(folders.map(nearest))];
  if (answers.length <= 1) return answers[0] ?? nearest("");
  const shared = nearest(folders.reduce(commonAncestor));
  return shared.found === "one" ? shared : several([shared, ...answers].flatMap(candidatesOf));
}

function declaredIn(root: string, cwd: string, purpose: Purpose): Declaration {
  const candidate = ({ command, source }: Entry): Candidate => ({ command, cwd, source });
  const doubtful: Entry[] = [];
  for (const mentions of instructionsIn(root, cwd)) {
    const entries = mentions.flatMap((mention) => {
      const weighed = weigh(mention, purpose);
      return weighed ? [{ ...mention, ...weighed }] : [];
    });
    const best = bestOf(withoutEndToEnd(entries));
    if (best.length > 1) return several(best.map(candidate));
    if (best[0]) return { found: "one", candidate: candidate(best[0]) };
    doubtful.push(...entries);
  }
  return several(doubtful.map(candidate));
}

/** Where `test:e2e` stands beside a plain `test`, the latter is the everyday suite, whatever the text calls either. */
function withoutEndToEnd(entries: Entry[]): Entry[] {
  const isVariant = (entry: Entry, plain: Entry): boolean =>
    plain.isPlain && entry.key.startsWith(plain.key) && /^[:_-]e2e\b/.test(entry.key.slice(plain.key.length));
  const rest = entries.filter((entry) => !entries.some((plain) => isVariant(entry, plain)));
  if (rest.some(({ rank }) => rank !== "doubtful")) return rest;
  return rest.map((plain) => (entries.some((entry) => isVariant(entry, plain)) ? { ...plain, rank: "plain" } : plain));
}

/** The distinct commands that share the best claim in one file. */
function bestOf(entries: Entry[]): Entry[] {
  const clear = entries.filter((entry) => entry.rank !== "doubtful");
  const tests = preferring(clear, (entry) => entry.rank !== "check" && entry.rank !== "subset");
  const placed = preferring(tests, (entry) => entry.headings.some(isCommandSection));
  const declared = preferring(placed, (entry) => entry.declared);
  const top = RANKS.find((rank) => declared.some((entry) => entry.rank === rank));
  const best = declared.filter((entry) => entry.rank === top);
  const lines = new Set(best.map((entry) => entry.source));
  // A command that the text labels as the tests' is a rival even when another looks plainer, as is one offered alongside.
  const rivals = placed.filter((entry) => {
    if (entry.rank === "labelled") return !entry.partial;
    return entry.rank === top && lines.has(entry.source);
  });
  return distinct([...best, ...rivals], (entry) => entry.key);
}

function preferring<T>(items: T[], wanted: (item: T) => boolean): T[] {
  return items.some(wanted) ? items.filter(wanted) : items;
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

function several(all: Candidate[]): Declaration {
  const candidates = distinct(all, ({ cwd, command }) => `${cwd}\n${command}`).slice(0, MAX_CANDIDATES);
  return candidates.length > 0 ? { found: "several", candidates } : NONE;
}

export function candidatesOf(declaration: Declaration): Candidate[] {
  if (declaration.found === "none") return [];
  return declaration.found === "one" ? [declaration.candidate] : declaration.candidates;
}

function parentOf(path: string): string {
  return posix.dirname(path).replace(/^[./]$/, "");
}

function commonAncestor(one: string, other: string): string {
  return !one || `${other}/`.startsWith(`${one}/`) ? one : commonAncestor(parentOf(one), other);
}
