// The commands for an agent that somebody drives by hand: prepare runs, then capture each turn or finish them.

import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { readText } from "../scripts/base/read.ts";
import { badInput, noVerdict } from "../scripts/base/stop.ts";
import { showProgress } from "../scripts/render/terminal.ts";
import type { Output } from "../scripts/steps/step.ts";
import { claudeCalls } from "./agents/claude.ts";
import { codexCalls } from "./agents/codex.ts";
import { capture } from "./capture.ts";
import { grade, type Result } from "./grade/index.ts";
import { armsOf, prepare, reasonToSkip, type Setting } from "./prepare.ts";
import { type Answer, ARMS, capturesOf, openRun, type Run, replyFile, storeJson, type Usage } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";
import { resultText } from "./summary.ts";

export async function prepareByHand(scenarios: Scenario[], setting: Setting): Promise<Output> {
  for (const scenario of scenarios) {
    const reason = await reasonToSkip(scenario, setting);
    if (reason) throw noVerdict("skipped", `${scenario.name} cannot run: ${reason}.`, "Choose another scenario.");
  }
  const runs: Run[] = [];
  for (const scenario of scenarios)
    for (const arm of armsOf(setting)) {
      showProgress(`Preparing ${scenario.name}`);
      const run = await prepare(scenario, arm);
      runs.push(run);
      if (!run.findingsOnly) continue;
      writeFileSync(promptFile(run), `${run.scenario.turns[0]?.prompt}\n`);
      appendFileSync(join(setting.out, "prompts.txt"), `${promptLine(setting.out, run)}\n`);
    }
  showProgress("");
  const all = runs.map(described);
  const text = setting.compare
    ? [
        ...runs.map((run) => promptLine(setting.out, run)),
        `\nNext: give each prompt file to a fresh agent. Then pipe lines of "${LINE}" to:`,
        `npm run eval -- finish ${setting.out}`,
      ].join("\n")
    : all.map((run) => run.text).join("\n\n----\n\n");
  return { json: { ...(all.length === 1 && all[0]?.json), runs: all.map((run) => run.json) }, text };
}

const LINE = "RUN TOOL-CALLS SECONDS TOKENS [ANSWER]";
const promptFile = ({ workspace }: Run): string => join(workspace, "prompt.md");
const promptLine = (out: string, run: Run): string => `${relative(out, run.folder).padEnd(42)}${promptFile(run)}`;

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
  const json = { run: run.folder, repo: run.repo, skill, turns, prompt: run.findingsOnly ? promptFile(run) : null };
  return { json, text: lines.join("\n") };
}

/** Captures and grades the one-request runs that `input` names. Every line is checked before any is acted on. */
export async function finishByHand(out: string, input: string, print: (line: string) => void): Promise<Output> {
  const lines = input.split("\n").filter((line) => line.trim());
  const hint = `Give one line a run on standard input: ${LINE}, with - for a figure that is not known.`;
  if (lines.length === 0) throw badInput("no-lines", "Standard input names no run.", hint);
  const finished = lines.map((line) => {
    const [name = "", ...rest] = line.trim().split(/\s+/);
    const figures = rest.slice(0, 3);
    const isTranscript = figures[0]?.endsWith(".jsonl");
    if (isTranscript) figures[0] = String(toolCallsIn(figures[0] as string));
    if (figures.length < 3 || !figures.every((each) => /^(-|\d+(\.\d+)?)$/.test(each)))
      throw badInput("bad-line", `This line lacks its three figures: ${line}`, hint);
    const [toolCalls, seconds, tokens] = figures.map((each) => (each === "-" ? undefined : Number(each)));
    const run = openRun(resolve(out, name));
    if (!run.findingsOnly) throw badInput("several-turns", `${name} is no run of a comparison.`, next(run));
    const reply = rest.slice(3).join(" ") || readText(replyFile(run, 0)) || NO_REPLY;
    const callsCountedBy = toolCalls === undefined ? undefined : isTranscript ? "transcript" : "agent";
    const answer: Answer = { reply: reply === "-" ? "" : reply, toolCalls, seconds, tokens, callsCountedBy };
    return { run, answer };
  });
  const results: Result[] = [];
  for (const { run, answer } of finished) {
    // A run that is named again only gets its figures corrected.
    const [earlier] = capturesOf(run);
    if (earlier) storeJson(run.folder, "turn-1", { ...earlier, ...answer });
    else await capture(run, answer, finished.length === 1);
    const result = await grade(run, true);
    results.push(result);
    const claims = result.claims.map(
      ({ name, counts, status, cause }) =>
        `      ${counts}${status ? `, ${status}` : ""}: ${name}${cause ? ` (${cause})` : ""}`,
    );
    print([`${relative(out, run.folder)}\n${resultText(result)}`, ...claims].join("\n"));
  }
  return { json: { results }, text: `\nNext, once all are finished: npm run eval -- compare ${out}` };
}

/** From the JSON lines that Claude Code or Codex writes. */
function toolCallsIn(file: string): number {
  const text = readText(file);
  if (text === undefined) throw badInput("no-transcript", `${file} does not exist.`, "Give its path, or a number.");
  return claudeCalls(text) + codexCalls(text);
}

const NO_REPLY = "The reply was not kept.";

export async function captureByHand(
  path: string,
  { reply: given, toolCalls, seconds, tokens, costUsd }: Usage & { reply?: string },
): Promise<Output> {
  const run = openRun(path);
  const turn = capturesOf(run).length;
  const file = given ?? replyFile(run, turn);
  const reply = readText(file) ?? (run.findingsOnly && !given ? NO_REPLY : undefined);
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
