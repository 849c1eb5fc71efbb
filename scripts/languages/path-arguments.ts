// Tells whether the paths, folders and globs among a runner's arguments select a test file.

import { basename, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { isInside } from "../base/authority.ts";
import { attempt } from "../base/disk.ts";

/** Whether the word names the file, or is a glob that matches it. `path` is absolute. */
export function namesFile(word: string, cwd: string, path: string): boolean {
  const pattern = relative(cwd, resolve(cwd, word));
  return resolve(cwd, word) === path || (pattern !== "" && picomatch.isMatch(relative(cwd, path), pattern));
}

/** `found` matches the paths that the runner finds by itself, in a named folder or, with no word, in its own. */
export function pathsSelect(words: string[], cwd: string, path: string, found: RegExp): boolean {
  const takes = (word: string): boolean => {
    const folder = resolve(cwd, word);
    const below = `${folder === cwd ? "" : basename(folder)}/${relative(folder, path)}`;
    return namesFile(word, cwd, path) || (isInside(folder, path) && found.test(below) && !below.includes("/."));
  };
  const wanted = words.filter((word) => !word.startsWith("!"));
  const isLeftOut = words.some((word) => word.startsWith("!") && takes(word.slice(1)));
  return !isLeftOut && (wanted.length > 0 ? wanted : ["."]).some(takes);
}

/** For a runner that looks for each word anywhere in a test's path. A shell may have expanded a glob before. */
export function filtersSelect(words: string[], cwd: string, path: string, as: "text" | "pattern"): boolean {
  const local = relative(cwd, path);
  const takes = (word: string): boolean => {
    const filter = word.replace(`${cwd}/`, "").replace(/^\.(\/|$)/, "");
    const isAnchored = filter !== word;
    if (as === "pattern")
      return (
        attempt(() => new RegExp(isAnchored ? `^${filter}` : filter).test(isAnchored ? local : `/${local}`)) ?? false
      );
    return isAnchored ? local.startsWith(filter) : local.includes(filter);
  };
  return words.length === 0 || words.some((word) => namesFile(word, cwd, path) || takes(word));
}

/** Options that pick tests by shard, by git's state or by an earlier run, so that no path tells what they take. */
export const PICKS_BY_STATE: RegExp =
  /^--((test-)?shard|partition|splits|changed\w*|onlyChanged|lastCommit|onlyFailures|only-failures|next-failure|findRelatedTests|related|lf|last-failed|testmon|test-rerun-failures)(=|$)/;
