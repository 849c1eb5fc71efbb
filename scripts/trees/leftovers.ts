// Takes back what the baseline did to the parent's tree. The diff's tree lacks it, and that alone could fake a catch.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../base/files.ts";
import { git, gitList } from "../git/git.ts";
import { checkoutSettings } from "./checkout.ts";

/** Compilers check these against the sources themselves, and making them again is slow. */
const COMPILED = /(^|\/)(target|build|\.gradle)\/$/;

/** Each path that is not as it was checked out, after git's two status letters. Empty for an exported tree. */
export async function listDepartures(repo: string, tree: string): Promise<string[]> {
  if (!existsSync(join(tree, ".git"))) return [];
  const args = [
    "status",
    "-z",
    "--porcelain",
    "--no-renames",
    "--ignored=matching",
    "--untracked-files=normal",
    "--ignore-submodules",
  ];
  return gitList(tree, args, { config: await checkoutSettings(repo) });
}

/** With `rebuilds`, ignored files stay: each run builds on both sides, and a build may trust its own stamps. */
export async function removeLeftovers(repo: string, tree: string, before: string[], rebuilds: boolean): Promise<void> {
  const known = new Set(before);
  const altered: string[] = [];
  for (const entry of await listDepartures(repo, tree)) {
    const [status, path] = [entry.slice(0, 2), entry.slice(3)];
    if (known.has(entry) || (status === "!!" && rebuilds)) continue;
    if (status !== "!!" && status !== "??") altered.push(path);
    else if (!COMPILED.test(path)) remove(join(tree, path));
  }
  if (altered.length === 0) return;
  const options = { config: await checkoutSettings(repo), input: altered.map((path) => `${path}\0`).join("") };
  await git(tree, ["checkout-index", "--force", "--index", "-z", "--stdin"], options);
}
