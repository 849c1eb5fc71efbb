// Makes a run: a fresh repository with the skill installed, in a folder whose names give nothing away.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { shipped } from "../scripts/base/home.ts";
import { buildRepository, treesOf } from "./fixture.ts";
import { execute, outputOf } from "./process.ts";
import { stateOf } from "./repository-state.ts";
import { agentTemp, handInFolder, type Run, storeJson } from "./run.ts";
import type { Scenario, Turn } from "./scenario-schema.ts";
import { TOOLCHAINS } from "./toolchains.ts";

export interface Setting {
  /** Where the runs' folders go. */
  out: string;
  /** Whose skills folder gets the skill. */
  host: string;
  withoutSkill?: boolean;
  offline?: boolean;
}

export async function reasonToSkip(scenario: Scenario, setting: Setting): Promise<string | undefined> {
  if (setting.offline && scenario.fixture.npm) return "it needs a download";
  const [first] = scenario.turns;
  if (setting.withoutSkill && (first?.outcome !== "report" || first.reviews > 1))
    return "it is about the skill's own steps";
  for (const line of [...TOOLCHAINS[scenario.toolchain].preconditions, ...scenario.preconditions])
    if ((await execute(line, { cwd: tmpdir() })).code !== 0) return `its precondition fails: ${line}`;
  return undefined;
}

export async function prepare(scenario: Scenario, { out, host, withoutSkill }: Setting): Promise<Run> {
  const trees = await treesOf(scenario);
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "work-")));
  const repo = join(workspace, "project");
  try {
    mkdirSync(agentTemp({ workspace }));
    await buildRepository(repo, scenario, trees);
    if (withoutSkill) mkdirSync(handInFolder({ workspace }));
    const skill = withoutSkill ? undefined : await install(repo, host);
    mkdirSync(out, { recursive: true });
    const run: Run = {
      folder: mkdtempSync(join(resolve(out), `${scenario.name}-`)),
      scenario: withoutSkill ? asBaseline(scenario, handInFolder({ workspace })) : scenario,
      trees,
      workspace,
      repo,
      skill,
      before: await stateOf(repo),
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
  return JSON.parse(await outputOf(command, { cwd: repo })).installed;
}

/** The first turn alone, with the task spelled out, since the later ones answer the skill's questions. */
function asBaseline(scenario: Scenario, folder: string): Scenario {
  const first = scenario.turns[0] as Turn;
  const prompt = [
    first.prompt,
    "That is: look for regressions. For each unintended change of behaviour, write one test file in the project's " +
      "own framework that passes before the change and fails after it. Hand each in under " +
      `${folder}, at the path that it would have in the repository. Hand in none for a change that the author ` +
      "meant, and none if nothing broke. Leave the repository as you found it.",
  ].join("\n\n");
  return { ...scenario, turns: [{ ...first, prompt, says: [], events: [] }], validate: [] };
}
