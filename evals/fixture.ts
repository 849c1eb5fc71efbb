// From a scenario to its three trees, and to the git repository that the agent reviews.

import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { shipped } from "../scripts/base/home.ts";
import { LANGUAGES } from "../scripts/languages/list.ts";
import { changed, type Files, writeTree } from "./files.ts";
import { EXCLUDED, git } from "./git.ts";
import { filesOf, installFromNpm, publishedOf } from "./registries.ts";
import type { Scenario } from "./scenario-schema.ts";
import { TOOLCHAINS } from "./toolchains.ts";

export interface Trees {
  parent: Files;
  diff: Files;
  /** The diff with the hidden fix. Absent when there is no bug. */
  fixed?: Files;
}

export function suiteOf(scenario: Scenario): string {
  return scenario.fixture.suite ?? publishedOf(scenario)?.registry.suite ?? TOOLCHAINS[scenario.toolchain].suite;
}

export const notesOf = (scenario: Scenario): string =>
  `# Notes for agents\n\n## Development Commands\n\n- Test: \`${suiteOf(scenario)}\`\n`;

/** Those of a mined scenario are empty, since its repository holds them. */
export async function treesOf(scenario: Scenario): Promise<Trees> {
  if (scenario.fixture.git) return { parent: {}, diff: {} };
  const { name, toolchain, fixture, bug } = scenario;
  const published = publishedOf(scenario);
  const notes = notesOf(scenario);
  const at = async (version: string = ""): Promise<Files> => {
    const base = published ? await filesOf(published, version) : TOOLCHAINS[toolchain].files;
    return changed({ ...base, "AGENTS.md": notes }, fixture.parent, `${name}.yaml, fixture.parent`);
  };
  const diffAt = async (version?: string): Promise<Files> =>
    changed(await at(version), fixture.diff, `${name}.yaml, fixture.diff`);
  const [older, diff] = await Promise.all([at(published?.parent), diffAt(published?.diff)]);
  const alike = (files: Files): Files => (published ? withDependenciesOf(diff, files) : files);
  const parent = alike(older);
  if (!bug) return { parent, diff };
  const toFix = bug.fixedVersion ? alike(await diffAt(bug.fixedVersion)) : diff;
  return { parent, diff, fixed: changed(toFix, bug.fix ?? {}, `${name}.yaml, bug.fix`) };
}

/** Published releases share one install, so a manifest that names other packages is replaced by that of `diff`. */
function withDependenciesOf(diff: Files, files: Files): Files {
  const installers = LANGUAGES.flatMap(({ dependencies }) => dependencies?.installer ?? []);
  const differs = (path: string): boolean =>
    installers.some(({ installed, files: named, dependenciesIn }) => {
      const says = (side: Files): string => JSON.stringify(dependenciesIn(basename(path), side[path] ?? ""));
      return installed && named.test(path) && says(diff) !== says(files);
    });
  return Object.fromEntries([
    ...Object.entries(files).filter(([path]) => !differs(path)),
    ...Object.entries(diff).filter(([path]) => differs(path)),
  ]);
}

export async function buildRepository(repo: string, scenario: Scenario, trees: Trees): Promise<void> {
  const { target, message, later } = scenario.fixture;
  writeTree(repo, trees.diff);
  await addDependencies(repo, scenario, trees);
  // An install may have rewritten any of these.
  for (const path of Object.keys(trees.diff)) rmSync(join(repo, path));
  await git(repo, "init", "-q", "-b", "main", "--template=");
  writeTree(repo, { ...trees.parent, ".git/info/exclude": EXCLUDED });
  await git(repo, "add", "-A");
  await git(repo, "commit", "-q", "-m", "Import the project");
  if (target === "branch") await git(repo, "checkout", "-q", "-b", "topic");
  writeTree(repo, trees.diff, trees.parent);
  if (target !== "unstaged") await git(repo, "add", "-A");
  if (target === "commit" || target === "branch") await git(repo, "commit", "-q", "-m", message);
  writeTree(repo, changed(trees.diff, later, `${scenario.name}.yaml, fixture.later`), trees.diff);
}

async function addDependencies(repo: string, scenario: Scenario, { parent, diff }: Trees): Promise<void> {
  for (const name of TOOLCHAINS[scenario.toolchain].packages ?? []) {
    const source = shipped(join("node_modules", name));
    if (existsSync(source)) cpSync(source, join(repo, "node_modules", name), { recursive: true, dereference: true });
  }
  const published = publishedOf(scenario);
  // An inline fixture's package.json may name dependencies too.
  if (published) await published.registry.install(repo, published, [parent, diff]);
  else await installFromNpm(repo, { install: [] }, [parent, diff]);
}
