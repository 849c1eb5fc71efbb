// The agent's copy of a mined scenario. It has two commits of its own, and no object of any later one.

import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { LANGUAGES } from "../../scripts/languages/list.ts";
import { writeTree } from "../files.ts";
import { notesOf } from "../fixture.ts";
import { EXCLUDED, git, gitWith } from "../git.ts";
import type { Run } from "../run.ts";
import type { Mined, Scenario } from "../scenario-schema.ts";
import { setUp } from "./tree.ts";

export const minedOf = (scenario: Scenario): Mined => scenario.fixture.git as Mined;

/** Where a finding may be confirmed: the known fix, and the newest commit. */
export function laterCommits(scenario: Scenario): string[] {
  const { tip, diff } = minedOf(scenario);
  return [...new Set([scenario.bug?.fixedCommit ?? tip, tip])].filter((commit) => commit !== diff);
}

export async function buildMinedCopy(repo: string, scenario: Scenario): Promise<void> {
  const { repository, parent, diff, setup } = minedOf(scenario);
  mkdirSync(repo);
  await git(repo, "init", "-q", "-b", "main", "--template=");
  writeTree(repo, { ".git/info/exclude": EXCLUDED });
  const message = await git(repository, "log", "-1", "--format=%B", diff);
  for (const [from, to, said] of [
    [undefined, parent, "Import the project"],
    [parent, diff, message],
  ]) {
    await layOut(repo, scenario, from, to as string);
    await git(repo, "add", "-Af");
    await git(repo, "commit", "-q", "--allow-empty", "--allow-empty-message", `--message=${said}`);
  }
  await setUp(repo, repository, setup);
  // The set-up may have rewritten a lockfile.
  await git(repo, "checkout", "-q", ".");
}

/** Turns the files of one commit into those of another. The objects are only borrowed, under an index of its own. */
async function layOut(repo: string, scenario: Scenario, from: string | undefined, to: string): Promise<void> {
  const { repository } = minedOf(scenario);
  const env = {
    GIT_INDEX_FILE: join(repo, ".git/borrowed-index"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: resolve(repository, await git(repository, "rev-parse", "--git-path", "objects")),
  };
  if (from) await gitWith(env, repo, "read-tree", from);
  if (from) await gitWith(env, repo, "update-index", "-q", "--ignore-missing", "--refresh");
  await gitWith(env, repo, "read-tree", "-u", "--reset", to);
  rmSync(env.GIT_INDEX_FILE);
  // The project's own instructions would declare other commands. They are often links.
  for (const name of ["AGENTS.md", "CLAUDE.md"]) rmSync(join(repo, name), { force: true });
  writeTree(repo, { "AGENTS.md": notesOf(scenario) });
}

/** Handed-in tests run on the packages that are installed. `recheck` does the same only if it sees no other manifest. */
export async function keepManifests({ repo }: Run): Promise<void> {
  const installers = LANGUAGES.flatMap(({ dependencies }) => dependencies?.installer ?? []);
  for (const entry of (await git(repo, "ls-files", "-zt", "-mo", "--exclude-standard")).split("\0")) {
    const path = entry.slice(2);
    if (!installers.some(({ installed, files }) => installed && files.test(path))) continue;
    if (entry.startsWith("?")) rmSync(join(repo, path));
    else await git(repo, "checkout", "-q", "HEAD", "--", path);
  }
}

export async function ignoredIn(repo: string): Promise<string[]> {
  return (await git(repo, "ls-files", "-zoi", "--directory", "--exclude-standard")).split("\0").filter(Boolean);
}

/** Does something while the copy holds the files of a commit, and none that were built from another. */
export async function atCommit<T>(run: Run, commit: string, work: () => Promise<T>): Promise<T> {
  const { repo, scenario, installed = [] } = run;
  const restore = async (): Promise<void> => {
    await git(repo, "reset", "-q", "--hard");
    await git(repo, "clean", "-qfdx", ...installed.map((path) => `--exclude=/${path}`));
  };
  await restore();
  try {
    if (commit !== minedOf(scenario).diff) await layOut(repo, scenario, minedOf(scenario).diff, commit);
    return await work();
  } finally {
    await restore();
  }
}
