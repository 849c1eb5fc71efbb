// The one place that decides whether a write or a process is allowed. Without a grant, nothing is.

import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { entryAt } from "./disk.ts";
import { noVerdict, type Stop } from "./stop.ts";

/** Kinds of place. A step learns their paths as it runs, and passes them to `locate`. */
export type Place = "review" | "abandoned-review" | "cache" | "saved-test" | "install";

/** `project` is the user's own commands: tests, builds, probes and `--setup`. `git-stage` is `git add` in their index. */
export type Program = "git" | "git-stage" | "gh" | "just-dump" | "ps" | "project" | "sandbox" | "worker";

export interface Grant {
  write: readonly Place[];
  run: readonly Program[];
}

let current: { grant: Grant; roots: Set<string> } | undefined;

/** Puts this process under one grant, or under none. Places located earlier are forgotten. */
export function assume(grant: Grant | undefined): void {
  current = grant && { grant, roots: new Set() };
}

/** Says where a granted kind of place is. That path, and all below it, may then be written. */
export function locate(place: Place, path: string): void {
  if (!current?.grant.write.includes(place)) throw refusal(`write to a ${place} location`);
  current.roots.add(entryPath(path));
}

/** Where an allowed write lands, and the located place that holds it. */
export interface Allowed {
  real: string;
  root: string;
}

/** Refuses unless the path lies in a located place. `entry` is for calls that act on a link, not on its target. */
export function checkWrite(path: string, acts: "through-links" | "entry" = "through-links"): Allowed {
  const real = acts === "entry" ? entryPath(path) : realPath(path);
  for (const root of current?.roots ?? []) if (isInside(root, real)) return { real, root };
  throw refusal(`write ${path}`);
}

export function checkRun(program: Program): void {
  if (!current?.grant.run.includes(program)) throw refusal(`run ${program}`);
}

export function isInside(root: string, path: string): boolean {
  const rest = relative(root, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

const MAX_LINKS = 40;

/** Where a write to this path would land, with links followed, even when its end does not exist yet. */
export function realPath(path: string, links: number = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return resolve(path);
    const entry = join(realPath(dirname(path), links), basename(path));
    if (!entryAt(entry)?.isSymbolicLink()) return entry;
    if (links > MAX_LINKS) throw refusal(`follow the loop of links at ${path}`);
    const target = readlinkSync(entry);
    // Not `join`: it would fold a `..` in the target before the links in front of it are followed.
    return realPath(isAbsolute(target) ? target : `${dirname(entry)}${sep}${target}`, links + 1);
  }
}

function entryPath(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

function refusal(action: string): Stop {
  return noVerdict(
    "not-authorised",
    `This step may not ${action}.`,
    "Nothing was done there. Check for a link or a `..` that leads out of the review folder.",
  );
}
