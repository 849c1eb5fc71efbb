// Mines a history that it builds, and grades both arms on what it found.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import dedent from "dedent";
import { evalCli } from "../support/evals.ts";
import { agentsMd, fingerprint, Repo, ROOT, tempFolder, until, writeFiles } from "../support/repo.ts";

const notes = tempFolder();
const [RUNS, TOSSES] = [join(notes, "runs"), join(notes, "tosses")];

const testOf = (module, ...checks) => dedent`
  const assert = require("node:assert/strict");
  const fs = require("node:fs");
  const test = require("node:test");
  fs.appendFileSync(${JSON.stringify(RUNS)}, ".");
  const it = require("../src/${module}.js");
  ${checks.map((check) => `test(${JSON.stringify(check)}, () => assert.ok(${check}));`).join("\n")}
`;
const prices = (least, fee, word = "total") => dedent`
  exports.price = (${word}) => (${word} ${least} ? ${word} - 10 : ${word});

  exports.currency = "EUR";

  exports.fee = () => ${fee};
`;
/** Passes on every second run, unless the code is mended. */
const TOSS = `(fs.appendFileSync("${TOSSES}", "."), it.steady || fs.statSync("${TOSSES}").size % 2 === 0)`;

const repo = new Repo({
  "AGENTS.md": agentsMd("node --test"),
  "src/prices.js": prices(">= 100", 3),
  "src/coin.js": "exports.steady = false;\n",
  "src/name.js": "exports.name = 'shop';\n",
  "test/prices.test.js": testOf("prices", "it.price(200) === 190"),
});
const commit = (message, files) => {
  repo.commit(files, message);
  return repo.git("rev-parse", "HEAD");
};
const root = repo.git("rev-parse", "HEAD");
const broke = commit("Tidy the prices", { "src/prices.js": prices("> 100", 4) });
const harmless = commit("Change the quotes", { "src/name.js": 'exports.name = "shop";\n' });
// Blame points here.
const renamed = commit("Rename a parameter", { "src/prices.js": prices("> 100", 4, "sum") });
const added = commit("Add refunds", { "src/refund.js": "exports.refund = (a, b) => Math.max(a, b);\n" });
const fix = commit("Fix the threshold", {
  "src/prices.js": prices(">= 100", 4, "sum"),
  "test/prices.test.js": testOf("prices", "it.price(200) === 190", "it.price(100) === 90"),
});
const refundFix = commit("Fix refunds", {
  "src/refund.js": "exports.refund = (a, b) => Math.min(a, b);\n",
  "test/refund.test.js": testOf("refund", "it.refund(1, 2) === 1"),
});
commit("Fix the coin", { "src/coin.js": "exports.steady = true;\n", "test/coin.test.js": testOf("coin", TOSS) });

const [out, tmp] = [tempFolder(), tempFolder()];
const MINE = ["mine", repo.dir, "--reruns", "2"];
const untouched = fingerprint(repo.dir);
const runsSoFar = () => (existsSync(RUNS) ? readFileSync(RUNS).length : 0);
let mined;

before(async () => {
  const argv = ["--import", "tsx", "evals/cli.ts", ...MINE, "--out", out];
  const first = spawn(process.execPath, argv, { cwd: ROOT, env: { ...repo.env, TMPDIR: tmp } });
  await until(() => runsSoFar() >= 4, "some tests have run");
  first.kill("SIGKILL");
  await once(first, "exit");
  mined = await evalCli(MINE, { out, tmp });
});

const ofKind = (wanted) => mined.json.scenarios.filter(({ kind }) => kind === wanted);
const nameOf = (id) => `repo-${id.slice(0, 8)}`;

test("a regression is traced past the commit that blame names, although the first run was killed", () => {
  assert.deepEqual(ofKind("regression"), [{ name: nameOf(broke), kind: "regression", parent: root, diff: broke, fix }]);
});

test("a bug whose code the parent lacks is new code", () => {
  const expected = { name: nameOf(added), kind: "new-code", parent: renamed, diff: added, fix: refundFix };
  assert.deepEqual(ofKind("new-code"), [expected]);
});

test("a flaky test is dropped and counted", () => {
  assert.deepEqual(mined.json.dropped, { flaky: 1 });
});

test("only commits that no later fix points to are unlabelled", () => {
  const unlabelled = ofKind("unlabelled").map(({ diff }) => diff);
  assert.ok(unlabelled.includes(harmless));
  assert.ok(![broke, renamed, added].some((id) => unlabelled.includes(id)));
});

test("mining again runs no test twice, and the repository is never written", async () => {
  const runs = runsSoFar();
  assert.deepEqual((await evalCli(MINE, { out, tmp })).json, mined.json);
  assert.equal(runsSoFar(), runs);
  assert.equal((await evalCli(MINE, { out: join(repo.dir, "mined") })).json.error.code, "out-in-repository");
  assert.equal((await evalCli(["mine", tempFolder()])).code, 2);
  assert.deepEqual(fingerprint(repo.dir), untouched);
});

test("both arms' findings are grouped by cause, and confirmed by a later commit that the agent cannot read", async () => {
  const records = tempFolder();
  const prepared = await evalCli(["prepare", nameOf(broke), "--compare", "--scenarios", out], { out: records, tmp });
  const [withSkill, without] = prepared.json.runs;
  const objects = execFileSync("git", ["cat-file", "--batch-all-objects", "--batch"], { cwd: without.repo });
  assert.match(`${objects}`, /Tidy the prices/);
  assert.doesNotMatch(`${objects}`, /refund|sum/);

  const script = (check) => `process.exit(require("./src/prices.js").${check} ? 0 : 1);`;
  writeFiles(join(dirname(without.repo), "handed-in"), {
    "threshold.cjs": `// At fault: src/prices.js:1\n${script("price(100) === 90")}`,
    "test/same-cause.test.js": `// at fault: ./src/prices.js:2\n${testOf("prices", "it.price(100) < 100")}`,
    "questions/fee.cjs": script("fee() === 3"),
    "wrong.cjs": script("price(200) === 190"),
  });
  const launcher = join(dirname(withSkill.skill), "scripts/jit.mjs");
  const withNoCache = { env: { XDG_CACHE_HOME: tempFolder(), TMPDIR: tempFolder() } };
  assert.match(`${execFileSync(process.execPath, [launcher, "--version"], withNoCache)}`, /^\d/, "it needs no npm");
  const jit = (args, input) =>
    execFileSync(process.execPath, [launcher, ...args, "--wait", "--json"], {
      cwd: withSkill.repo,
      env: { ...repo.env, TMPDIR: tmp },
      input,
    });
  const { review } = JSON.parse(jit(["start", "HEAD", "--replay-seconds", "0"]));
  const cases = ["100", "1e2"]
    .map((total) => `jit_case 'at ${total}' 'node -p "require(\\"$TREE/src/prices.js\\").price(${total})"'\n`)
    .join("");
  const [lead, twin] = JSON.parse(jit(["probe", review, "cases.sh", "--stdin"], cases)).leads;
  const judged = { severity: "high", views: { intent: "bug", contract: "bug" } };
  const fee = { name: "fee", path: "test/fee.test.js", code: testOf("prices", "it.fee() === 3") };
  const risks = [
    { risk: "100 pays in full", lead: lead.id, ...judged },
    { risk: "The same slip, counted again", lead: twin.id, location: "src/prices.js:2", ...judged },
    { risk: "The fee rises", location: "src/prices.js:5", test: fee, ...judged },
  ];
  const plan = JSON.stringify({ intents: [{ intent: "Tidy", invariants: "Prices stay", risks }] });
  jit(["verify", review, "--no-mutants", "--plan", "-"], plan);
  jit(["report", review]);

  const call = JSON.stringify({ type: "assistant", message: { content: [{ type: "tool_use" }] } });
  writeFileSync(join(notes, "said.jsonl"), `${call}\n${call}\n`);
  const input = `with-skill/${nameOf(broke)} ${notes}/said.jsonl 9 -\nwithout-skill/${nameOf(broke)} 5 8 -\n`;
  const finished = await evalCli(["finish", records], { input, tmp });
  assert.equal(finished.code, 0, finished.stdout);
  const { scenarios, ownCounts } = (await evalCli(["compare", records], { tmp })).json;
  const figures = ({ recall, confirmed, unconfirmed, falseFindings, noReport, toolCalls }) => ({
    recall,
    confirmed,
    unconfirmed,
    falseFindings,
    noReport,
    toolCalls,
  });
  const both = { recall: 1, confirmed: 1, unconfirmed: 1, noReport: 0 };
  assert.deepEqual(figures(scenarios[0].a), { ...both, falseFindings: 0, toolCalls: 2 });
  assert.deepEqual(figures(scenarios[0].b), { ...both, falseFindings: 1, toolCalls: 5 });
  assert.equal(ownCounts, 1);
  assert.equal(scenarios[0].b.load ?? undefined, undefined, "runs that are finished together have no load");
  assert.ok(scenarios[0].a.waited > 0);
  assert.equal((await evalCli(["mutants", join(records, "with-skill")])).json.reviews, 1);
});

test("a source of leads is credited with the bug that the fix mends", async () => {
  const { json } = await evalCli(["sources", nameOf(broke), nameOf(harmless), "--scenarios", out], { tmp });
  assert.deepEqual([json.bugs, json.unlabelled], [1, 1]);
  const found = json.sources.filter((each) => each.found > 0).map(({ source }) => source);
  assert.deepEqual(found, ["replay"]);
  assert.ok(json.sources.every((each) => each.unlabelledLeads === 0));
});
