// Reads a repository's history: its commits, those that may be fixes, and the commits that a fix points to.

import { holdsTests, isProductFile, isTestFile } from "../../scripts/languages/file-roles.ts";
import { languageOf } from "../../scripts/languages/list.ts";
import { git, hunksOf } from "../git.ts";

export interface Commit {
  id: string;
  parent: string;
  message: string;
  /** The source files that it changes. */
  sources: string[];
  /** The test files that it adds or changes, with their helpers and data. */
  testFiles: string[];
}

export interface Hint {
  commit: string;
  /** 1 when it replaced code where the fix edits. 2 when it is also recent, or the fix names it or puts its lines back. */
  weight: number;
}

export interface Dates {
  since?: string;
  until?: string;
}

export const MOST_WEIGHT = 2;
const MOST_HINTS = 2;
/** In commits before the fix. */
const RECENT = 25;
/** Further back than this, the fix's test seldom loads. */
const DISTANT = 400;
/** A shorter line may be put back by chance. */
const TELLING = 15;
const MOST_BLAMED_FILES = 4;

/** The newest first, without merges and the root. */
export async function commitsOf(repo: string, tip: string, { since, until }: Dates): Promise<Commit[]> {
  const dates = [...(since ? [`--since=${since}T00:00:00Z`] : []), ...(until ? [`--until=${until}T23:59:59Z`] : [])];
  const options = ["--min-parents=1", "--no-merges", "--no-renames", "--name-status", "--format=%x01%H %P%x02%B%x02"];
  const log = await git(repo, "-c", "core.quotePath=false", "log", ...options, ...dates, tip);
  return log
    .split("\x01")
    .slice(1)
    .map((entry) => {
      const [ids = "", message = "", listing = ""] = entry.split("\x02");
      const [id = "", parent = ""] = ids.split(" ");
      const files = [...listing.matchAll(/^(\w)\t(.*)$/gm)].map(([, status, path = ""]) => ({ status, path }));
      return {
        id,
        parent,
        message: message.trim(),
        sources: files.map(({ path }) => path).filter(isCode),
        testFiles: files.filter(({ status, path }) => status !== "D" && isTestFile(path)).map(({ path }) => path),
      };
    });
}

export const isCode = (path: string): boolean => Boolean(languageOf(path)) && isProductFile(path);
export const testsOf = ({ testFiles }: Commit): string[] =>
  testFiles.filter((path) => languageOf(path) && holdsTests(path));
export const mayBeFix = (commit: Commit): boolean => commit.sources.length > 0 && testsOf(commit).length > 0;

/** 2 when the message speaks of something that once worked, 1 when of a fix, and otherwise 0. */
export function soundsLikeFix({ message }: Commit): number {
  const [subject = ""] = message.split("\n");
  const isFix = /\b(fix|bug|restor|revert|regress|correct|prevent|avoid|don't|do not|preserve|keep)/i.test(subject);
  const onceWorked =
    /regress(ed|ion(?![ -]+(test|cover|case|guard|suite|check|fixture)))|\bbroke\b|introduced (in|by)|used to|since (v?\d|#)/i;
  if (/regress(ed|ion (in|from|introduced|caused))|\bbroke\b/i.test(message)) return 2;
  return isFix ? 1 + Number(onceWorked.test(message) || /restor/i.test(subject)) : 0;
}

/** Where to look first, the best first. `line` is the first-parent history before the fix. */
export async function hintsOf(repo: string, fix: Commit, line: string[]): Promise<Hint[]> {
  const named = (fix.message.match(/\b[0-9a-f]{7,40}\b/g) ?? []).flatMap(
    (start) => line.find((id) => id.startsWith(start)) ?? [],
  );
  const [, request] = /(?:regress\w*|introduced|broken?|caused|since)\b[^.#]{0,40}(#\d+)/i.exec(fix.message) ?? [];
  const merged = request && [`--grep=\\(${request}\\)$|^Merge pull request ${request} `, "-E", "-1", "--format=%H"];
  if (merged)
    named.push(...(await git(repo, "log", "--first-parent", ...merged, fix.parent)).split("\n").filter(Boolean));
  const blamed: { commit: string; path: string; line: number }[] = [];
  const written = new Set<string>();
  for (const path of fix.sources.slice(0, MOST_BLAMED_FILES)) {
    const hunks = await hunksOf(repo, fix.parent, fix.id, path);
    for (const text of hunks.flatMap(({ after }) => after)) written.add(text.trim());
    const ranges = hunks.flatMap(({ from, before }) => (from > 0 ? [`-L${from},+${Math.max(1, before.length)}`] : []));
    if (ranges.length === 0) continue;
    const blame = await git(
      repo,
      "blame",
      "--first-parent",
      "-w",
      "-lsfn",
      "--root",
      ...ranges,
      fix.parent,
      "--",
      path,
    );
    for (const [, commit = "", path = "", at] of blame.matchAll(/^(\w{40,}) (.+?) +(\d+) +\d+\) /gm))
      blamed.push({ commit, path, line: Number(at) });
  }
  const hints: Hint[] = named.filter((id) => id !== line.at(-1)).map((commit) => ({ commit, weight: 2 }));
  const newest = line.slice(0, -1).filter((id) => !named.includes(id) && blamed.some(({ commit }) => commit === id));
  for (const commit of newest.slice(0, MOST_HINTS)) {
    const lines = blamed.filter((each) => each.commit === commit);
    const hunks = await hunksOf(repo, `${commit}^`, commit, lines[0]?.path ?? "");
    const replaces = hunks.some(
      ({ before, to, after }) => before.length > 0 && lines.some(({ line }) => line >= to && line < to + after.length),
    );
    const restores = hunks.some(({ before }) =>
      before.some((text) => text.trim().length > TELLING && written.has(text.trim())),
    );
    const age = line.indexOf(commit);
    hints.push({ commit, weight: age > DISTANT ? 0 : restores || (replaces && age < RECENT) ? 2 : Number(replaces) });
  }
  return hints.toSorted((a, b) => b.weight - a.weight);
}

/** A commit and its first parents, the newest first. */
export async function lineOf(repo: string, commit: string): Promise<string[]> {
  return (await git(repo, "rev-list", "--first-parent", commit)).split("\n");
}
