// Finds the user's repository and its parts. Nothing here writes.

import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { isInside, realPath } from "../base/authority.ts";
import { badInput, Stop } from "../base/stop.ts";
import type { Repository } from "../model/review.ts";
import { git, gitLine, gitList } from "./git.ts";

export async function openRepository(cwd: string): Promise<Repository> {
  const paths = ["objects", "index", "shallow", "info/sparse-checkout"].flatMap((name) => ["--git-path", name]);
  const asked = ["--path-format=absolute", "--show-toplevel", "--git-dir", ...paths, "--show-object-format"];
  const answer = await git(cwd, ["rev-parse", ...asked]).catch((error: unknown) => {
    if (!(error instanceof Stop && /not a git repository|must be run in a work tree/.test(error.message))) throw error;
    throw badInput(
      "no-repository",
      `${cwd} is not in a git working tree.`,
      "Run this from inside the repository to review.",
    );
  });
  const [top = "", gitFolder = "", objects = "", index = "", shallow = "", sparse, objectFormat = ""] =
    answer.split("\n");
  const root = realpathSync(top);
  return { root, objects, index: hookIndex(root, gitFolder) ?? index, shallow, sparse, objectFormat };
}

/** Stops when a review's repository has been moved or removed since it started. */
export function requireRepository(root: string): void {
  if (existsSync(resolve(root, ".git"))) return;
  throw badInput("no-repository", `The repository ${root} is gone.`, "Move it back, or discard this review.");
}

/** An inherited index counts unless it is another repository's. */
function hookIndex(root: string, gitFolder: string): string | undefined {
  const named = process.env.GIT_INDEX_FILE;
  if (!named) return undefined;
  const path = realPath(resolve(root, named));
  return isInside(realPath(gitFolder), path) || !path.includes(`${sep}.git${sep}`) ? path : undefined;
}

/** Ignored files, with a wholly ignored folder as one entry that ends in a slash. */
export function listIgnored(root: string): Promise<string[]> {
  return gitList(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}

/** The settings that match a pattern, as `key=value`. */
export async function readConfig(root: string, pattern: string): Promise<string[]> {
  const entries = await gitList(root, ["config", "-z", "--get-regexp", pattern], { accept: [1] });
  return entries.map((entry) => (entry.includes("\n") ? entry.replace("\n", "=") : `${entry}=true`));
}

/** Empty when HEAD is detached. */
export function currentBranch(root: string): Promise<string> {
  return gitLine(root, ["branch", "--show-current"]);
}
