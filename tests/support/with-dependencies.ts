// Adds dependencies to a checkout of a fixture repository, without the rest of a review.

import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { locate } from "../../scripts/base/authority.ts";
import { wordNotes } from "../../scripts/render/notes.ts";
import { addDependencies } from "../../scripts/trees/dependencies.ts";
import { Copier } from "../../scripts/trees/packages.ts";
import { tempFolder } from "./repo.ts";
import "./context.ts";

const listed = (repo, ...options) =>
  repo
    .git("ls-files", "-z", ...options)
    .split("\0")
    .filter(Boolean);

export const ignoredIn = (repo) => listed(repo, "--others", "--ignored", "--exclude-standard", "--directory");

/** Makes links, each from a path below `folder` to a target as written. */
export function makeLinks(folder, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
}

/** The tree holds what is in the index. `sh` runs a line there, in the environment that `addDependencies` asks for. */
export async function withDependencies(repo, { env = {}, ownInstall = false } = {}) {
  const review = tempFolder();
  const [tree, store] = [join(review, "tree"), join(review, "store")];
  mkdirSync(store);
  locate("review", review);
  repo.git("checkout-index", "--all", `--prefix=${tree}/`);
  // When this project is itself under review these are set already, and `addDependencies` returns only what it changes.
  const { pnpm_config_verify_deps_before_run: _pnpm, PIP_REQUIRE_VIRTUALENV: _pip, ...inherited } = repo.env;
  const base = { ...inherited, ...env };
  const order = {
    repo: repo.dir,
    tree,
    store,
    ignored: ignoredIn(repo),
    tracked: listed(repo),
    env: base,
    ownInstall,
    notLent: [],
    checkoutTime: new Date(Date.now() - 2000),
  };
  const result = await addDependencies(order, new Copier(review, repo.dir));
  const merged = Object.fromEntries(Object.entries({ ...base, ...result.env }).filter(([, value]) => value !== null));
  const sh = (line) =>
    execFileSync("sh", ["-c", line], { cwd: tree, env: merged, encoding: "utf8", stdio: "pipe" }).trim();
  return { ...result, notes: wordNotes(result.notes), tree, store, sh };
}
