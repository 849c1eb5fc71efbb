// The commands for an agent that somebody drives by hand: prepare a run, then capture each turn.

import { join } from "node:path";
import { readText } from "../scripts/base/read.ts";
import { badInput, noVerdict } from "../scripts/base/stop.ts";
import type { Output } from "../scripts/steps/step.ts";
import { capture } from "./capture.ts";
import { prepare, reasonToSkip, type Setting } from "./prepare.ts";
import { capturesOf, openRun, type Run, replyFile, type Usage } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";

export async function prepareByHand(scenario: Scenario, setting: Setting): Promise<Output> {
  const reason = await reasonToSkip(scenario, setting);
  if (reason) throw noVerdict("skipped", `${scenario.name} cannot run: ${reason}.`, "Choose another scenario.");
  const run = await prepare(scenario, setting);
  const skill = run.skill ? join(run.skill, "SKILL.md") : null;
  const turns = run.scenario.turns.map(({ prompt }, turn) => ({ prompt, reply: replyFile(run, turn) }));
  const lines = [
    `Run         ${run.folder}  (it holds the answers: keep it from the agent)`,
    `Repository  ${run.repo}`,
    `Skill       ${skill ?? "none"}`,
    ...turns.map(({ prompt, reply }, turn) => `\nTurn ${turn + 1}, with its reply in ${reply}\n${prompt}`),
    `\n${next(run)}`,
  ];
  return { json: { run: run.folder, repo: run.repo, skill, turns }, text: lines.join("\n") };
}

export async function captureByHand(
  path: string,
  { reply: given, seconds, tokens, costUsd }: Usage & { reply?: string },
): Promise<Output> {
  const run = openRun(path);
  const turn = capturesOf(run).length;
  const file = given ?? replyFile(run, turn);
  const reply = readText(file);
  if (reply === undefined && turn < run.scenario.turns.length)
    throw badInput("no-reply", `${file} does not exist.`, "Put the agent's whole reply there, or give --reply FILE.");
  await capture(run, { reply: reply ?? "", seconds, tokens, costUsd });
  return { json: { run: run.folder, turn: turn + 1 }, text: `Captured turn ${turn + 1}.\n${next(run)}` };
}

function next(run: Run): string {
  const turn = capturesOf(run).length;
  return turn < run.scenario.turns.length
    ? `Next: give the agent turn ${turn + 1}, then npm run eval -- capture ${run.folder}`
    : `Next: npm run eval -- grade ${run.folder}`;
}
