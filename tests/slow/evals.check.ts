// The scenarios, the files made from them, and the agent adapters against fake programs.

import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { claude } from "../../evals/agents/claude.ts";
import { codex } from "../../evals/agents/codex.ts";
import { commandAgent } from "../../evals/agents/command.ts";
import { compare } from "../../evals/comparison.ts";
import { comparisonPage, comparisonText } from "../../evals/comparison-views.ts";
import { treesOf } from "../../evals/fixture.ts";
import { mustCatch } from "../../evals/grade/checks.ts";
import { reasonToSkip } from "../../evals/prepare.ts";
import { execute } from "../../evals/process.ts";
import { publishedOf } from "../../evals/registries.ts";
import { chooseScenarios, loadScenario, SCENARIOS, scenarioNames } from "../../evals/scenarios.ts";
import { EVALS_FILE, skillCreatorEvals } from "../../evals/skill-creator.ts";
import { summarise, summaryText } from "../../evals/summary.ts";
import { identify } from "../../scripts/base/processes.ts";
import { evalCli } from "../support/evals.ts";
import { ROOT, tempFolder, writeFiles } from "../support/repo.ts";

const scenarios = scenarioNames().map((name) => loadScenario(name));
const example = readFileSync(join(SCENARIOS, "catch-regression.yaml"), "utf8");

function loading(text) {
  const folder = tempFolder();
  writeFiles(folder, { "one.yaml": text });
  return () => loadScenario("one", folder);
}

const tagged = (...tags) => scenarios.filter((each) => tags.some((tag) => each.tags.includes(tag)));

test("there are 70 scenarios or more: a third held out, and a quarter with no bug to catch", () => {
  assert.ok(scenarios.length >= 70);
  assert.ok(scenarios.filter((each) => each.holdout).length >= scenarios.length / 3);
  assert.ok(tagged("harmless", "intended").length >= scenarios.length / 4);
  assert.ok(!tagged("harmless", "intended").some(mustCatch));
});

test("20 or more are regressions published since 2025, from three registries, each with its later fix", () => {
  for (const each of tagged("real")) assert.ok(publishedOf(each).date >= "2025", each.name);
  const regressions = tagged("real").filter((each) => mustCatch(each) && each.bug.fixedVersion);
  assert.ok(regressions.length >= 20);
  assert.deepEqual(new Set(regressions.map((each) => publishedOf(each).source)), new Set(["npm", "pypi", "go"]));
});

test("eight or more have a bug in new code, eight a bug in a large diff, and four have state", () => {
  for (const [tag, least] of [
    ["new-code", 8],
    ["large", 8],
    ["state", 4],
  ])
    assert.ok(tagged(tag).filter(mustCatch).length >= least, tag);
});

test("a held-out scenario runs only when it is asked for", () => {
  const names = (...args) => chooseScenarios(...args).map((each) => each.name);
  const held = scenarios.filter((each) => each.holdout).map((each) => each.name);
  assert.deepEqual(names([], { holdout: true }), held);
  assert.equal(names([], {}).length, scenarios.length - held.length);
  assert.ok(!names([], {}).some((name) => held.includes(name)));
  assert.deepEqual(names([held[0]], {}), [held[0]]);
});

test("a comparison pairs by scenario, and its intervals agree with the tables", () => {
  const run = (scenario, caught, toolCalls) => ({ scenario, caught, toolCalls, claims: [] });
  const ten = (make) => Array.from({ length: 10 }, (_, index) => make(`<s${index}>`, index));
  const a = ten((name, index) => run(name, index < 8, index + 1));
  const b = ten((name, index) => run(name, true, index + 4)).reverse();
  const comparison = compare(["a", "b"], [...a, run("alone", false, 99)], b);
  const text = comparisonText(comparison);
  assert.match(text, /Recall +10 +80% \(49% to 94%\) +100% \(72% to 100%\) +-20%/);
  assert.match(text, /Tool calls +10 +5\.5 \(3\.3 to 7\.7\).* -3 \(-3 to -3\)/);
  assert.match(text, /only one side ran them: alone/);
  assert.doesNotMatch(text, /Tokens/);
  assert.doesNotMatch(comparisonPage(comparison), /<s0>|<script|https?:/);
});

test("eight or more are hard, and they span the four languages", () => {
  const hard = scenarios.filter((each) => each.hard);
  assert.ok(hard.length >= 8);
  for (const toolchain of ["javascript", "typescript", "unittest", "go"])
    assert.ok(hard.some((each) => each.toolchain === toolchain));
});

test("every inline scenario's diff changes its parent, and its hidden fix changes its diff", async () => {
  for (const scenario of scenarios.filter((each) => !publishedOf(each))) {
    const { parent, diff, fixed } = await treesOf(scenario);
    assert.notDeepEqual(diff, parent, scenario.name);
    assert.notDeepEqual(fixed, diff, scenario.name);
  }
});

test("evals.json is what `npm run eval -- export` writes", () => {
  assert.deepEqual(JSON.parse(readFileSync(EVALS_FILE, "utf8")), skillCreatorEvals());
});

test("the trigger queries are distinct, and ten or more lie on each side", () => {
  const queries = JSON.parse(readFileSync(join(ROOT, "evals/triggers.json"), "utf8"));
  assert.equal(new Set(queries.map((each) => each.query)).size, queries.length);
  for (const side of [true, false]) assert.ok(queries.filter((each) => each.should_trigger === side).length >= 10);
});

test("a fault in a scenario is reported with its file and line", () => {
  assert.throws(loading(example.replace("  message:", "  mesage:")), /one\.yaml:5: fixture\.mesage: is not a known/);
  assert.throws(loading(example.replace("format: 1", "format: 2")), /one\.yaml:1: format: must be 1/);
  assert.throws(loading(example.replace("javascript", "cobol")), /one\.yaml:3: toolchain/);
  assert.throws(loading(example.replace("    src/discount.js: |", "    ../out.js: |")), /one\.yaml:7: /);
  assert.throws(loading("format: 1\npurpose: a: b\n"), /one\.yaml:2: /);
  assert.throws(loading("format: 1\nlike: one\n"), /one\.yaml:2: like: must name another/);
  assert.throws(loading(""), /one\.yaml:1: /);
});

test("an edit that does not match once is refused", async () => {
  const scenario = loading(example.replace("find: total > 100", "find: total"))();
  await assert.rejects(treesOf(scenario), /bug\.fix: "total" is in src\/discount\.js \d+ times/);
});

test("an unmet precondition skips by name", async () => {
  const scenario = loading(`${example}preconditions: [no-such-program -v]\n`)();
  assert.match(await reasonToSkip(scenario, {}), /no-such-program -v/);
});

test("an unknown name exits 2 with the nearest one, and a batch in which none ran exits 1", async () => {
  const [unknown, none] = await Promise.all([evalCli(["catch-regresion"]), evalCli(["npm-qs", "--offline"])]);
  assert.equal(unknown.code, 2);
  assert.match(unknown.json.error.hint, /catch-regression/);
  assert.equal(none.code, 1);
  assert.equal(none.json.skipped[0].scenario, "npm-qs");
});

test("a figure that no run reported is absent, and a mean leaves such runs out", () => {
  const summary = summarise([{ claims: [], tokens: 100 }, { claims: [] }]);
  assert.deepEqual(summary.tokens, { total: 100, mean: 100, runs: 1 });
  assert.match(summaryText(summary), /Cost in USD +not reported/);
});

test("a time limit kills the whole process group", async () => {
  const ended = await execute("sleep 60 & echo $!; wait", { cwd: tempFolder(), limitMs: 1000 });
  assert.ok(ended.timedOut && Number(ended.stdout) > 0);
  await sleep(200);
  assert.equal(identify(Number(ended.stdout)), undefined);
});

/** Talks to a fake program that prints one list of events a turn, and notes its arguments and input. */
async function converse(agent, program, turns) {
  const cwd = tempFolder();
  writeFiles(cwd, { [program]: '#!/bin/sh\necho "$* <$(cat)" >> calls\ncat events\n' });
  chmodSync(join(cwd, program), 0o755);
  const PATH = [cwd, process.env.PATH].join(delimiter);
  const launch = (command, input, env) => execute(command, { cwd, input, env: { ...env, PATH } });
  const say = agent.begin({ workspace: "/space", skill: "/skill" });
  const answers = [];
  for (const [index, events] of turns.entries()) {
    writeFiles(cwd, { events: ["a warning", ...events.map((event) => JSON.stringify(event))].join("\n") });
    answers.push(await say({ prompt: `prompt ${index + 1}` }, launch));
  }
  return { answers, calls: readFileSync(join(cwd, "calls"), "utf8").trim().split("\n") };
}

const result = (text, cost, inputTokens) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  result: text,
  session_id: "s1",
  total_cost_usd: cost,
  modelUsage: { m: { inputTokens, outputTokens: 5, cacheReadInputTokens: 3, cacheCreationInputTokens: 2 } },
});

test("claude resumes its session, and its running totals are not counted twice", async () => {
  const call = { type: "assistant", message: { content: [{ type: "text" }, { type: "tool_use" }] } };
  const turns = [[{ type: "system", subtype: "init" }, call, result("one", 0.5, 90)], [result("two", 0.75, 130)]];
  const { answers, calls } = await converse(claude("m"), "claude", turns);
  assert.deepEqual(answers, [
    { reply: "one", error: undefined, tokens: 100, costUsd: 0.5, toolCalls: 1 },
    { reply: "two", error: undefined, tokens: 40, costUsd: 0.25, toolCalls: 0 },
  ]);
  assert.match(calls[0], /^--print --output-format stream-json .*--add-dir \/space --model m <prompt 1$/);
  assert.match(calls[1], /--resume s1 <prompt 2$/);
});

test("claude's error or silence fails the turn, and its zeros are no figures", async () => {
  const crash = { type: "result", is_error: true, errors: ["broke"], total_cost_usd: 0, modelUsage: {} };
  const { answers } = await converse(claude(), "claude", [[crash], []]);
  assert.deepEqual(answers[0], { reply: "", error: "broke", tokens: undefined, costUsd: undefined, toolCalls: 0 });
  assert.match(answers[1].error, /no result/);
});

test("codex resumes its thread, replies with its last message, and counts each token once", async () => {
  const message = (text) => ({ type: "item.completed", item: { id: "i", type: "agent_message", text } });
  const call = { type: "item.completed", item: { type: "command_execution" } };
  const done = { type: "turn.completed", usage: { input_tokens: 70, cached_input_tokens: 60, output_tokens: 7 } };
  const { answers, calls } = await converse(codex(), "codex", [
    [{ type: "thread.started", thread_id: "t1" }, message("working"), call, message("one"), done],
    [message("two"), { ...done, usage: { input_tokens: 100, cached_input_tokens: 90, output_tokens: 9 } }],
    [{ type: "turn.failed", error: { message: "broke" } }],
  ]);
  assert.deepEqual(answers, [
    { reply: "one", error: undefined, tokens: 77, toolCalls: 1 },
    { reply: "two", error: undefined, tokens: 32, toolCalls: 0 },
    { reply: "", error: "broke", tokens: undefined, toolCalls: 0 },
  ]);
  assert.equal(calls[1], "exec --json --sandbox workspace-write --add-dir /space resume t1 - <prompt 2");
});

test("an agent command gets the prompt on stdin, and the turn and the skill in its environment", async () => {
  const { calls } = await converse(commandAgent('other "$EVAL_TURN" "$EVAL_SKILL"'), "other", [[], []]);
  assert.deepEqual(calls, ["1 /skill/SKILL.md <prompt 1", "2 /skill/SKILL.md <prompt 2"]);
});

test("an agent whose program is missing fails the turn with that reason", async () => {
  const launch = (command) => execute(command, { cwd: tempFolder(), env: { PATH: tempFolder() } });
  assert.match((await codex().begin({ workspace: "/space" })({ prompt: "go" }, launch)).error, /ENOENT/);
});
