// What a review costs in runs, and what its steps show before the proof.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { processesWith, until } from "../support/repo.ts";
import { counting, plan, risk, shop } from "../support/shop.ts";

const BUG = { intent: "bug", contract: "bug" };
const script = (first, ...cases) =>
  `import fs from "node:fs";\nimport { probe } from "./jit-probe.cjs";\nimport { price } from "./src/price.js";\n${first}\n${cases.map(([label, code]) => `await probe("${label}", () => ${code});`).join("\n")}`;
const pause = (ms) => `await new Promise((wake) => setTimeout(wake, ${ms}));`;

test("named cases are leads of their own, share nine runs, and make one finding when a risk cites them together", async () => {
  const repo = shop();
  const review = await repo.start("--no-sandbox");
  const runs = join(repo.tmp, "runs");
  const input = script(
    `import "node:net"; ${counting(runs)}`,
    ["edge", "({ id: n, user: { pays: price(100) } })"],
    ["negative", "price(-1)"],
    ["noise", "({ id: n, pays: price(1) })"],
    ["typo", "prize(1)"],
  );
  const { leads, equal, failOnBoth } = await repo.json(["probe", review, "p.mjs", "--stdin", "--wait"], { input });
  assert.deepEqual(
    leads.map(({ summary, confirmed, fields }) => [summary, confirmed, fields]),
    [
      ["edge differs", true, [{ path: "user.pays", parent: "90", diff: "100" }]],
      ["negative differs", true, undefined],
    ],
  );
  assert.deepEqual([equal, failOnBoth.map(({ label }) => label)], [2, ["typo"]]);
  const risks = [{ lead: leads.map(({ id }) => id).reverse(), views: BUG }];
  await repo.verify(review, { intents: [{ intent: "Tidy", invariants: "Results stay", risks }] });
  const { findings } = await repo.json(["report", review]);
  assert.deepEqual([findings.map(({ tests }) => tests), fs.statSync(runs).size], [[["probe-2", "probe-1"]], 9]);
  assert.match((await repo.run(["report", review])).stdout, /- Case: `.*"negative".*price\(-1\).*`\n/);
  const judgements = { input: "probe-1: { views: { intent: bug, contract: intended } }" };
  const asked = await repo.json(["report", review, "--judgements", "-"], judgements);
  assert.match(asked.findings[0].catches[1].question, /Here user\.pays was 90 and is now 100\. Is that/);
});

test("a slow script is answered before its proof, which outlives its worker, and the report says what was withdrawn", async () => {
  const repo = shop();
  const review = await repo.start();
  const gate = JSON.stringify(join(repo.tmp, "gate"));
  const input = script(
    `${counting(join(repo.tmp, "runs"))} ${pause(1000)} while (n > 4 && !fs.existsSync(${gate})) ${pause(50)}`,
    ["edge", "price(100)"],
    ["late noise", "(n > 4 ? Math.random() : price(-1))"],
  );
  const { leads } = await repo.json(["probe", review, "p.mjs", "--stdin"], { input });
  assert.deepEqual(
    leads.map(({ confirmed }) => confirmed),
    [false, false],
  );
  const planned = JSON.stringify(plan([risk("slow", `${pause(1000)} assert.equal(price(100), 90);`)]));
  const { tests } = await repo.json(["verify", review, "--early", "--plan", "-"], { input: planned });
  assert.deepEqual([tests[0].verdict, tests[0].confirmed], ["catching", false]);
  const { error } = await repo.json(["report", review], { code: 7, env: { JIT_REVIEW_STEP_SECONDS: "1" } });
  assert.match(error.message, /slow \(not yet proven\)\n.*90.*100[\s\S]*probe-1 \?.*\n +parent: 90/);

  const [holder] = fs.readdirSync(join(review, "lock"));
  process.kill(Number.parseInt(holder, 10), "SIGKILL");
  fs.writeFileSync(JSON.parse(gate), "");
  const report = await repo.json(["report", review, "--wait"]);
  assert.deepEqual(
    [report.catching, report.leads.map(({ id, confirmed }) => [id, confirmed])],
    [1, [["probe-1", true]]],
  );
  assert.match(report.notes.join(), /probe-2 was shown before its proof, and is withdrawn/);
  await repo.json(["discard", review]);
});

test("mending one test runs only that one, and reproduce runs afresh", async () => {
  const repo = shop();
  const review = await repo.start();
  const runs = join(repo.tmp, "runs");
  const same = risk("same", `${counting(runs)} assert.equal(price(100), 90);`);
  await repo.verify(review, plan([same, risk("other", "assert.equal(price(1), 2);")]));
  const before = fs.statSync(runs).size;
  const { verdicts } = await repo.verify(review, plan([same, risk("other", "assert.equal(price(1), 1);")]));
  assert.deepEqual([verdicts, fs.statSync(runs).size], [{ same: "catching", other: "passing" }, before]);
  await repo.json(["reproduce", review, "same"]);
  assert.equal(fs.statSync(runs).size, before + 2);
});

test("a process that a test leaves in a group of its own ends with that run", async () => {
  const repo = shop();
  const review = await repo.start();
  const mark = join(repo.tmp, "daemon");
  const daemon = `(await import("node:child_process")).spawn("sh", ["-c", "sleep 600; :", "${mark}"], { detached: true, stdio: "ignore" }).unref();`;
  await repo.verify(review, plan([risk("leaves", `${daemon} assert.equal(price(1), 1);`)]), { args: ["--no-mutants"] });
  await until(() => processesWith(mark).length === 0, "the daemon has ended");
});
