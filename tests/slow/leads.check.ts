// Leads and their causes, through the command line.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import dedent from "dedent";
import { stringify } from "yaml";
import { agentsMd, fingerprint, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, FIXED, plan, shop, testCode } from "../support/shop.ts";

const test = sample(3);

const FEES = dedent`
  export function fee(items) {
    return items * 2;
  }

  export function label(name) {
    return name.trim();
  }

  export function tax(total) {
    return total >= 500 ? 10 : 0;
  }
`;
const feeTest = (body) => testCode(body, 'import { fee, label, tax } from "../src/fees.js";');
const fees = (files = {}) =>
  new Repo({
    "AGENTS.md": agentsMd("node --test"),
    "package.json": '{ "type": "module" }',
    "src/fees.js": FEES,
    "test/fee.test.js": feeTest("assert.equal(fee(3), 6);"),
    ...files,
  });
const planWith = (...risks) => stringify({ intents: [{ intent: "Tidy", invariants: "Results stay", risks }] });
const brief = (leads, kinds) =>
  leads.filter(({ kind }) => kinds.includes(kind)).map(({ id, location }) => `${id} ${location}`);
const BUG = { intent: "bug", contract: "bug" };

test("red tests on the diff give one lead a cause, and are findings that a plan cannot ignore", async () => {
  const repo = fees({
    "test/fee-again.test.js": feeTest("assert.equal(fee(4), 8);"),
    "test/label.test.js": feeTest('assert.equal(label(" a "), "a");'),
  });
  repo.stage({ "src/fees.js": FEES.replace("* 2", "* 3").replace(".trim()", ".trimEnd()") });
  const before = fingerprint(repo.dir);
  const { review, leads, baseline } = await repo.json(["start", "--wait"]);
  assert.equal(baseline, "green");
  const red = leads.filter(({ kind }) => kind === "suite");
  assert.deepEqual(red.map(({ location }) => location).sort(), ["src/fees.js:2", "src/fees.js:6"]);
  assert.deepEqual(Object.keys(red[0]), [
    "id",
    "kind",
    "location",
    "locatedBy",
    "summary",
    "parent",
    "diff",
    "confirmed",
  ]);
  assert.match(red.find(({ location }) => location.endsWith(":2")).summary, /so does test\/fee/);

  await repo.json(["verify", review, "--plan", "-"], { input: planWith() });
  const report = await repo.run(["report", review, "--fail-on", "catch"]);
  assert.equal(report.code, 1);
  assert.match(
    report.stdout,
    /^## JIT Review: 2 catching tests\n\n\*\*Not safe to commit:\*\* the project's own tests/,
  );
  assert.deepEqual(fingerprint(repo.dir), before);

  const own = { name: "own", path: "test/own.test.js", code: feeTest("assert.equal(fee(1), 2);") };
  await repo.verify(
    review,
    planWith({ risk: "Dearer", location: "src/fees.js:2", severity: "high", views: BUG, test: own }),
  );
  assert.deepEqual(
    (await repo.json(["report", review])).findings
      .map(({ catches }) => catches.map(({ judgement }) => judgement))
      .sort(),
    [["bug", "bug"], ["unjudged"]],
  );

  const off = await repo.json(["start", "--wait", "--no-suite"]);
  assert.deepEqual(brief(off.leads, ["suite"]), []);
  assert.match(off.notes.join(), /--no-suite/);
});

test("a new test is no lead when it fails alone just as an old one does without the diff", async () => {
  const needsSetUp = feeTest('assert.ok((await import("node:fs")).existsSync("ready"), "not set up");');
  const repo = fees({
    "AGENTS.md": agentsMd("node --test --test-concurrency=1"),
    "test/a.test.js": 'import { writeFileSync } from "node:fs";\nwriteFileSync("ready", "");\n',
    "test/fee.test.js": needsSetUp,
  });
  repo.stage({ "src/fees.js": `// Fees.\n${FEES}`, "test/new.test.js": needsSetUp });
  const { leads, baseline } = await repo.json(["start", "--wait"]);
  assert.deepEqual([baseline, leads], ["green", []]);
});

test("a test that was edited to accept a change is a lead, and two calls make its report", async () => {
  const repo = fees();
  repo.stage({ "src/fees.js": FEES.replace("* 2", "* 3"), "test/fee.test.js": feeTest("assert.equal(fee(3), 9);") });
  const started = await repo.run(["start", "--wait"]);
  assert.match(started.stdout, /old-test-1 at src\/fees\.js:2: The parent's version of test\/fee\.test\.js/);
  const [, review] = /^Review: (.*)$/m.exec(started.stdout);

  const unknown = await repo.json(["verify", review, "--plan", "-"], { input: planWith({ lead: "old-9" }), code: 2 });
  assert.match(
    unknown.error.message,
    /there is no lead old-9, and no case of that label differs; this review has: .*old-test-1/,
  );
  const ignored = await repo.run(["verify", review, "--plan", "-"], { input: planWith() });
  assert.match(ignored.stdout, /lead old-test-1 at src\/fees\.js:2 was not followed up/);
  const meant = stringify({ "old-test-1": { views: { intent: "intended" } } });
  assert.doesNotMatch(
    (await repo.run(["report", review, "--judgements", "-"], { input: meant })).stdout,
    /lead old-test-1/,
  );
  fs.rmSync(join(review, "judgements.yaml"));

  const input = planWith({ lead: "old-test-1", views: BUG });
  const { code, stdout } = await repo.run(["verify", review, "--early", "--plan", "-"], { input });
  assert.equal(code, 0);
  assert.match(stdout, /## JIT Review: 1 catching tests\n\n\*\*Not safe to commit:\*\* it has 1 proven bug/);
  assert.equal(fs.readFileSync(join(review, "plan.yaml"), "utf8"), input);
});

test("one difference among hundreds in a probe has a lead of its own, at its line", async () => {
  const repo = fees({ "test/fee.test.js": feeTest("assert.ok(fee);") });
  repo.stage({ "src/fees.js": FEES.replace("* 2", "* 3").replace(">= 500", "> 500") });
  const review = await repo.start();
  const input = dedent`
    import { call } from "./jit-probe.cjs";
    import { fee, tax } from "./src/fees.js";
    for (let n = 1; n <= 600; n++) await call("total", (items) => (items === 500 ? 0 : fee(items)) + tax(items), n);
  `;
  const { leads, differences } = await repo.json(["probe", review, "probe.mjs", "--stdin", "--wait"], { input });
  assert.equal(differences, 600);
  assert.equal((await repo.json(["probe", review, "probe.mjs"])).differences, 600);
  // A slow run is answered before its causes are known, so the rare one may get the later id.
  assert.deepEqual(
    leads.filter(({ kind }) => kind === "probe").map(({ location }) => location),
    ["src/fees.js:10", "src/fees.js:2"],
  );
  const [{ id }] = leads;
  assert.deepEqual([leads[0].parent, leads[0].diff], ["10", "0"]);

  const { verdicts } = await repo.verify(review, planWith({ lead: id }));
  assert.deepEqual(verdicts, { [id]: "catching" });
  const { proposed } = await repo.json(["save", review, id, "--wait"]);
  assert.deepEqual(proposed, [{ name: id, path: "test/total_500.test.js" }]);
});

test("a remembered finding comes back with its answer, until it is fixed or the cache is turned off", async () => {
  const repo = shop();
  const review = await repo.start();
  await repo.verify(review, plan([{ ...CATCH, mutant: undefined }]));
  const input = stringify({ threshold: { views: { intent: "intended", contract: "intended" } } });
  assert.equal((await repo.json(["report", review, "--judgements", "-"], { input })).catching, 0);
  await repo.json(["discard", review, "--remember"]);

  const earlier = async (...flags) =>
    (await repo.json(["start", "staged", "--wait", ...flags])).leads.filter(({ kind }) => kind === "earlier");
  assert.deepEqual(
    (await earlier()).map(({ id, judgement }) => [id, judgement]),
    [["earlier-1", "intended"]],
  );
  assert.deepEqual(await earlier("--no-cache"), []);
  repo.stage({ "src/price.js": FIXED });
  assert.deepEqual(await earlier(), []);
});

test("a catch's cause is tried at its risk's line first, and found elsewhere when that line is not to blame", async () => {
  const repo = fees();
  repo.stage({ "src/fees.js": FEES.replace("* 2", "* 2.0").replace(".trim()", '.trim() + ""').replace(">=", ">") });
  const review = await repo.start();
  const causeFrom = async (location) => {
    const test = { name: "tax", path: "test/tax.test.js", code: feeTest("assert.equal(tax(500), 10);") };
    const input = planWith({ risk: "500 is free of tax", location, severity: "high", test });
    const { tests, stages } = await repo.json(["verify", review, "--plan", "-", "--wait"], { input });
    return [tests[0].cause, stages.causes.calls];
  };
  assert.deepEqual(await causeFrom("src/fees.js:10"), ["src/fees.js:10", 1]);
  assert.equal((await causeFrom("src/fees.js:2"))[0], "src/fees.js:10");
});
