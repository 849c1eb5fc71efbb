// Makes a run: a fresh repository with the skill installed, in a folder whose names give nothing away.

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { shipped } from "../scripts/base/home.ts";
import { buildRepository, treesOf } from "./fixture.ts";
import { buildMinedCopy, ignoredIn } from "./mine/copy.ts";
import { execute, outputOf } from "./process.ts";
import { publishedOf } from "./registries.ts";
import { stateOf } from "./repository-state.ts";
import { asOneRequest } from "./request.ts";
import { ARMS, agentTemp, handInFolder, type Run, storeJson } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";
import { TOOLCHAINS } from "./toolchains.ts";
import { timeSteps } from "./waiting.ts";

export interface Setting {
  /** Where the runs' folders go. */
  out: string;
  /** Whose skills folder gets the skill. */
  host: string;
  withoutSkill?: boolean;
  /** The folder of a copy of the skill, to use in place of one installed in each repository. */
  skill?: string;
  offline?: boolean;
  compare?: boolean;
  findingsOnly?: boolean;
}

const isOneRequest = (setting: Setting): boolean =>
  Boolean(setting.compare || setting.withoutSkill || setting.findingsOnly);

/** One setting for each arm that is asked for. */
export function armsOf(setting: Setting): Setting[] {
  if (!setting.compare) return [setting];
  return Object.values(ARMS).map((arm) => ({
    ...setting,
    out: join(setting.out, arm),
    withoutSkill: arm === ARMS.without,
  }));
}

export async function reasonToSkip(scenario: Scenario, setting: Setting): Promise<string | undefined> {
  const published = publishedOf(scenario);
  if (setting.offline && published) return "it needs a download";
  const [first] = scenario.turns;
  if (isOneRequest(setting) && (first?.outcome !== "report" || first.reviews > 1))
    return "it is about the skill's own steps";
  const { repository } = scenario.fixture.git ?? {};
  if (repository && !existsSync(repository)) return `its repository is gone: ${repository}`;
  const preconditions = repository ? [] : TOOLCHAINS[scenario.toolchain].preconditions;
  for (const line of [...preconditions, ...(published?.registry.preconditions ?? []), ...scenario.preconditions])
    if ((await execute(line, { cwd: tmpdir() })).code !== 0) return `its precondition fails: ${line}`;
  return undefined;
}

export async function prepare(scenario: Scenario, setting: Setting): Promise<Run> {
  const { out, host, withoutSkill } = setting;
  const trees = await treesOf(scenario);
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "work-")));
  const repo = join(workspace, "project");
  try {
    mkdirSync(agentTemp({ workspace }));
    await (scenario.fixture.git ? buildMinedCopy(repo, scenario) : buildRepository(repo, scenario, trees));
    if (withoutSkill) mkdirSync(handInFolder({ workspace }));
    const skill = withoutSkill ? undefined : setting.skill ? resolve(setting.skill) : await install(repo, host);
    const run: Run = {
      folder: newFolder(out, scenario.name),
      scenario: isOneRequest(setting) ? asOneRequest(scenario, { workspace, repo, skill }) : scenario,
      findingsOnly: isOneRequest(setting),
      trees,
      workspace,
      repo,
      skill,
      before: await stateOf(repo),
      installed: scenario.fixture.git && (await ignoredIn(repo)),
    };
    storeJson(run.folder, "run", run);
    return run;
  } catch (error) {
    rmSync(workspace, { recursive: true, force: true });
    throw error;
  }
}

async function install(repo: string, host: string): Promise<string> {
  const command = [process.execPath, shipped("scripts/jit.mjs"), "install", "--host", host, "--json"];
  const { installed } = JSON.parse(await outputOf(command, { cwd: repo }));
  timeSteps(installed);
  return installed;
}

/** Named for the scenario, with a number from its second run on. */
function newFolder(parent: string, name: string, number: number = 1): string {
  const folder = resolve(parent, number > 1 ? `${name}-${number}` : name);
  return mkdirSync(folder, { recursive: true }) ? folder : newFolder(parent, name, number + 1);
}
