// From a scenario to its three trees, and to the git repository that the agent reviews.

import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shipped } from "../scripts/base/home.ts";
import { changed, type Files, readTree, writeTree } from "./files.ts";
import { outputOf } from "./process.ts";
import type { Scenario } from "./scenario-schema.ts";
import { TOOLCHAINS } from "./toolchains.ts";

export interface Trees {
  parent: Files;
  diff: Files;
  /** The diff with the hidden fix. Absent when there is no bug. */
  fixed?: Files;
}

const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Author",
  GIT_AUTHOR_EMAIL: "author@example.test",
  GIT_COMMITTER_NAME: "Author",
  GIT_COMMITTER_EMAIL: "author@example.test",
};

export const git = (repo: string, ...args: string[]): Promise<string> =>
  outputOf(["git", ...args], { cwd: repo, env: GIT_ENV });

export async function treesOf({ name, toolchain, fixture, bug }: Scenario): Promise<Trees> {
  const { files, suite } = TOOLCHAINS[toolchain];
  const base = { ...files, "AGENTS.md": `# Notes for agents\n\n## Development Commands\n\n- Test: \`${suite}\`\n` };
  const { npm } = fixture;
  const at = async (version?: string): Promise<Files> => {
    const published = npm && (await fetchPackage(`${npm.package}@${version}`, npm.omit));
    return changed({ ...base, ...published }, fixture.parent, `${name}.yaml, fixture.parent`);
  };
  const diffAt = async (version?: string): Promise<Files> =>
    changed(await at(version), fixture.diff, `${name}.yaml, fixture.diff`);
  const [parent, diff] = await Promise.all([at(npm?.parent), diffAt(npm?.diff)]);
  if (!bug) return { parent, diff };
  const toFix = bug.fixedVersion ? await diffAt(bug.fixedVersion) : diff;
  return { parent, diff, fixed: changed(toFix, bug.fix ?? {}, `${name}.yaml, bug.fix`) };
}

export async function buildRepository(repo: string, scenario: Scenario, trees: Trees): Promise<void> {
  const { target, message, later } = scenario.fixture;
  mkdirSync(repo);
  await addDependencies(repo, scenario, trees);
  await git(repo, "init", "-q", "-b", "main", "--template=");
  writeTree(repo, { ...trees.parent, ".git/info/exclude": "/.claude/\n/.agents/\n" });
  await git(repo, "add", "-A");
  await git(repo, "commit", "-q", "-m", "Import the project");
  if (target === "branch") await git(repo, "checkout", "-q", "-b", "topic");
  writeTree(repo, trees.diff, trees.parent);
  if (target !== "unstaged") await git(repo, "add", "-A");
  if (target === "commit" || target === "branch") await git(repo, "commit", "-q", "-m", message);
  writeTree(repo, changed(trees.diff, later, `${scenario.name}.yaml, fixture.later`), trees.diff);
}

async function addDependencies(repo: string, { toolchain }: Scenario, { parent, diff }: Trees): Promise<void> {
  for (const name of TOOLCHAINS[toolchain].packages ?? []) {
    const source = shipped(join("node_modules", name));
    if (existsSync(source)) cpSync(source, join(repo, "node_modules", name), { recursive: true, dereference: true });
  }
  const needed = (files: Files): object => JSON.parse(files["package.json"] ?? "{}").dependencies;
  const dependencies = { ...needed(parent), ...needed(diff) };
  if (Object.keys(dependencies).length === 0) return;
  writeTree(repo, { "package.json": JSON.stringify({ dependencies }) });
  await outputOf(["npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"], { cwd: repo });
}

async function fetchPackage(spec: string, omit: string[]): Promise<Files> {
  const cwd = mkdtempSync(join(tmpdir(), "pack-"));
  try {
    const tarball = await outputOf(["npm", "pack", "--silent", "--ignore-scripts", spec], { cwd });
    await outputOf(["tar", "-xzf", tarball.trim()], { cwd });
    for (const path of omit) rmSync(join(cwd, "package", path), { recursive: true, force: true });
    return readTree(join(cwd, "package"));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
