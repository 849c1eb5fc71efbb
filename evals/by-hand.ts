// The commands for an agent that somebody drives by hand: prepare a run, then capture each turn.

import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../scripts/base/read.ts";
import { badInput, noVerdict } from "../scripts/base/stop.ts";
import { showProgress } from "../scripts/render/terminal.ts";
import type { Output } from "../scripts/steps/step.ts";
import { capture } from "./capture.ts";
import { armsOf, prepare, reasonToSkip, type Setting } from "./prepare.ts";
import { ARMS, capturesOf, openRun, type Run, replyFile, type Usage } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";

export async function prepareByHand(scenarios: Scenario[], setting: Setting): Promise<Output> {
  for (const scenario of scenarios) {
    const reason = await reasonToSkip(scenario, setting);
    if (reason) throw noVerdict("skipped", `${scenario.name} cannot run: ${reason}.`, "Choose another scenario.");
  }
  const runs: Output[] = [];
  for (const scenario of scenarios)
    for (const arm of armsOf(setting)) {
      showProgress(`Preparing ${scenario.name}`);
      runs.push(described(await prepare(scenario, arm)));
    }
  showProgress("");
  const text = runs.map((run) => run.text).join("\n\n----\n\n");
  appendFileSync(join(setting.out, "prompts.txt"), `${text}\n\n----\n\n`);
  return { json: { ...(runs.length === 1 && runs[0]?.json), runs: runs.map((run) => run.json) }, text };
}

function described(run: Run): Output {
  const skill = run.skill ? join(run.skill, "SKILL.md") : null;
  const turns = run.scenario.turns.map(({ prompt }, turn) => ({ prompt, reply: replyFile(run, turn) }));
  const lines = [
    `Run         ${run.folder}  (it holds the answers: keep it from the agent)`,
    `Repository  ${run.repo}`,
    `Skill       ${skill ?? "none"}`,
    ...turns.map(
      ({ prompt, reply }, turn) =>
        `\nTurn ${turn + 1}${run.findingsOnly ? "" : `, with its reply in ${reply}`}\n${prompt}`,
    ),
    `\n${next(run)}`,
  ];
  return { json: { run: run.folder, repo: run.repo, skill, turns }, text: lines.join("\n") };
}

export async function captureByHand(
  path: string,
  { reply: given, toolCalls, seconds, tokens, costUsd }: Usage & { reply?: string },
): Promise<Output> {
  const run = openRun(path);
  const turn = capturesOf(run).length;
  const file = given ?? replyFile(run, turn);
  const reply = readText(file) ?? (run.findingsOnly && !given ? "The reply was not kept." : undefined);
  if (reply === undefined && turn < run.scenario.turns.length)
    throw badInput("no-reply", `${file} does not exist.`, "Put the agent's whole reply there, or give --reply FILE.");
  await capture(run, { reply: reply ?? "", toolCalls, seconds, tokens, costUsd });
  return { json: { run: run.folder, turn: turn + 1 }, text: `Captured turn ${turn + 1}.\n${next(run)}` };
}

function next(run: Run): string {
  const turn = capturesOf(run).length;
  if (turn < run.scenario.turns.length)
    return `Next: give the agent turn ${turn + 1}, then npm run eval -- capture ${run.folder} --tool-calls N --seconds N`;
  const arm = dirname(run.folder);
  return Object.values(ARMS).some((name) => arm.endsWith(name))
    ? `Next, once all are captured: npm run eval -- compare ${dirname(arm)}`
    : `Next: npm run eval -- grade ${run.folder}`;
}
