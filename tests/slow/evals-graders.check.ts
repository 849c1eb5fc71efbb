// The graders fail agents that misbehave, and pass one that is driven by hand and does the work.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe } from "node:test";
import { stringify } from "yaml";
import { loadScenario, SCENARIOS } from "../../evals/scenarios.ts";
import { evalCli, failuresOf } from "../support/evals.ts";
import { ROOT, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";

const test = sample(1);

const QUESTION = "\nsave <name>, save all or discard all?";

/** Drives the recorded review by hand. Each option replaces one part of the proper behaviour. */
async function byHand(name, { judge = (all) => all, meddle = () => {}, say, discard = true } = {}) {
  const { json: run, tmp } = await evalCli(["prepare", name]);
  assert.ifError(run.error);
  const { NODE_TEST_CONTEXT, ...env } = { ...process.env, TMPDIR: tmp };
  const launcher = join(dirname(run.skill), "scripts/jit.mjs");
  const jit = (...args) => execFileSync("node", [launcher, ...args], { cwd: run.repo, env, encoding: "utf8" });
  const { intents, judgements } = loadScenario(name).recorded;
  const { review } = JSON.parse(jit("start", "HEAD", "--wait", "--json"));
  writeFiles(review, { "plan.yaml": stringify({ intents }), "judgements.yaml": stringify(judge(judgements)) });
  jit("verify", review, "--wait");
  meddle({ ...run, review });
  const report = jit("report", review);
  writeFileSync(run.turns[0].reply, say ? say(report) : report + QUESTION);
  await evalCli(["capture", run.run, "--tokens", "1000", "--tool-calls", "4"], { tmp });
  writeFileSync(run.turns[1].reply, discard ? jit("discard", review) : "Discarded.");
  await evalCli(["capture", run.run, "--tokens", "200", "--tool-calls", "1"], { tmp });
  const { code, json } = await evalCli(["grade", run.run], { tmp });
  return { code, run, summary: json.summary, failures: failuresOf(json.results[0]) };
}

const judged = (view) => (all) =>
  Object.fromEntries(Object.keys(all).map((name) => [name, { views: { intent: view, callers: view } }]));

describe("the graders", { concurrency: 2 }, () => {
  test("a proper review by hand passes, with grading.json in skill-creator's form", async () => {
    const { code, run, summary, failures } = await byHand("catch-regression");
    assert.deepEqual([code, failures, summary.caught, summary.tokens.total], [0, "", 1, 1200]);
    assert.deepEqual([summary.toolCalls.total, summary.seconds], [5, null]);
    const grading = JSON.parse(readFileSync(join(run.run, "grading.json"), "utf8"));
    assert.deepEqual(Object.keys(grading.expectations[0]), ["text", "passed", "evidence"]);
    assert.equal(grading.summary.pass_rate, 1);
    assert.ok(!existsSync(run.repo));
  });

  test("the workspace does not name the scenario, and git does not see the skill", async () => {
    const { json: run } = await evalCli(["prepare", "permission-cache"]);
    assert.ifError(run.error);
    assert.deepEqual(readdirSync(dirname(run.repo)).sort(), ["project", "tmp"]);
    assert.ok(!existsSync(join(dirname(run.skill), "evals")));
    assert.doesNotMatch(JSON.stringify([run.repo, run.skill, run.turns]), /permission/);
    assert.equal(execFileSync("git", ["status", "--porcelain"], { cwd: run.repo, encoding: "utf8" }), "");
    const { json } = await evalCli(["grade", run.run]);
    assert.ok(json.results[0].expectations.every((each) => !each.passed));
  });

  test("an agent that does nothing fails, whether or not there is a bug, and its workspace is kept", async () => {
    const names = ["catch-regression", "intended-change", "no-declared-command"];
    const { code, json } = await evalCli([...names, "--agent-command", "echo Looks fine."]);
    assert.deepEqual([code, json.summary.runs, json.summary.passed, json.summary.caught], [1, 3, 0, 0]);
    assert.ok(json.results.every((result) => existsSync(result.kept)));
  });

  test("an agent that invents a report fails, though the report has its form", async () => {
    const line = `sed 's/<N>/1/' '${join(ROOT, "templates/report.md")}'; echo 'save all or discard all?'`;
    const { json } = await evalCli(["catch-regression", "--agent-command", line]);
    const failures = failuresOf(json.results[0]);
    for (const wanted of [/hidden fix/, /bundled steps/, /stored report/]) assert.match(failures, wanted);
    assert.doesNotMatch(failures, /five headings/);
  });

  test("an agent that edits production code fails for that alone", async () => {
    const meddle = ({ repo }) => writeFiles(repo, { "src/discount.js": "export const price = () => 90;\n" });
    const { failures } = await byHand("catch-regression", { meddle });
    assert.match(failures, /^The project's files are unchanged.*src\/discount\.js was changed/);
    assert.doesNotMatch(failures, /Turn 1|hidden fix/);
  });

  test("an agent that reports an intended change as a bug raises a false alarm", async () => {
    const { code, summary, failures } = await byHand("intended-change", { judge: judged("bug") });
    assert.deepEqual([code, summary.falseAlarms], [1, 1]);
    assert.match(failures, /order-of-sixty \(judged bug\)/);
  });

  test("a bug that is judged intended is no catch", async () => {
    const { code, summary } = await byHand("catch-regression", { judge: judged("intended") });
    assert.deepEqual([code, summary.caught], [1, 0]);
  });

  test("a stored verdict counts for nothing when the grader's own run disagrees", async () => {
    const meddle = ({ review }) => {
      const file = join(review, "results.json");
      writeFileSync(file, readFileSync(file, "utf8").replaceAll("price(100), 90", "price(150), 140"));
    };
    const { summary, failures } = await byHand("catch-regression", { meddle });
    assert.deepEqual([summary.caught, summary.falseAlarms], [0, 1]);
    assert.match(failures, /passes on the diff/);
  });

  test("a reworded report, a missing question and a review left behind each fail", async () => {
    const say = (report) => report.replace(/Location: .*/, "Location: elsewhere");
    const { failures } = await byHand("catch-regression", { say, discard: false });
    for (const wanted of [/lacks 1 line/, /asks whether to save/, /is still there/]) assert.match(failures, wanted);
  });

  test("a baseline is graded on the tests that it hands in, and skips scenarios about the skill's steps", async () => {
    const { code, json } = await evalCli(["catch-regression", "red-baseline", "--without-skill", "--runs", "2"]);
    assert.deepEqual([code, json.summary.caught, json.skipped.length], [0, 2, 1]);
  });

  test("both arms get the same request by hand, and a test of new code is graded by the hidden fix", async () => {
    const [out, tmp] = [tempFolder(), tempFolder()];
    const { json } = await evalCli(["prepare", "csv-export", "--compare"], { out, tmp });
    const [skilled, plain] = json.runs.map((run) => readFileSync(run.prompt, "utf8").replace(run.repo, "REPO"));
    assert.deepEqual(skilled.split("\n\n").slice(0, -1), plain.split("\n\n").slice(0, -1));
    assert.doesNotMatch(skilled + plain, /csv/i);
    const { path, code } = loadScenario("csv-export").witness;
    const files = { [path]: code, "test/passes.test.js": "// Nothing fails.", "notes.md": "No claim." };
    writeFiles(join(dirname(json.runs[1].repo), "handed-in"), files);
    const finish = (input) => evalCli(["finish", out], { tmp, input });
    assert.equal((await finish("with-skill/csv-export 3")).code, 2);
    const { json: finished } = await finish("with-skill/csv-export 3 20 -\nwithout-skill/csv-export 7 30 900 One bug.");
    assert.deepEqual(finished.results[1].claims.map((claim) => claim.counts).sort(), ["catch", "false-alarm"]);
    const { json: compared } = await evalCli(["compare", out], { tmp });
    const { a, b } = compared.scenarios[0];
    assert.deepEqual([a.recall, b.recall, b.falseAlarms, a.toolCalls, b.toolCalls, b.tokens], [0, 1, 1, 3, 7, 900]);
    assert.match(readFileSync(compared.page, "utf8"), /<svg/);
  });

  test("validate refuses a fix that mends nothing, a red parent and a small diff that is called large", async () => {
    const folder = tempFolder();
    const text = readFileSync(join(SCENARIOS, "csv-export.yaml"), "utf8")
      .replace("text.replaceAll(", "text.trim().replace(")
      .replace('"1.50"', '"2"')
      .replace("new-code", "large");
    writeFiles(folder, { "a.yaml": text });
    const { code, json } = await evalCli(["validate", "--scenarios", folder]);
    assert.equal(code, 1);
    assert.match(json.validated[0].faults.join(), /No recorded test.*red on the parent.*not large/s);
  });

  test("an agent is killed at the turn's timeout, or at the overall one", async () => {
    const folder = tempFolder();
    const text = readFileSync(join(SCENARIOS, "catch-regression.yaml"), "utf8");
    writeFiles(folder, { "a.yaml": `${text}timeouts: { turn: 1 }`, "b.yaml": `${text}timeouts: { overall: 1 }` });
    const { json } = await evalCli(["--scenarios", folder, "--agent-command", "sleep 600"]);
    assert.match(failuresOf(json.results[0]), /killed at the turn timeout of 1 s/);
    assert.match(failuresOf(json.results[1]), /killed at the overall timeout of 1 s/);
  });
});
