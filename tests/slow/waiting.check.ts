// What the steps wait for while the project's suite is still running, and what they do not.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { until } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { plan, risk, shop, testCode } from "../support/shop.ts";

const test = sample(2);

const BUG = { intent: "bug", contract: "bug" };

/** Its suite has a test, unrelated to the change, that goes on only once there is a file at GATE. */
function heldShop(files = {}, when = "true") {
  const wait = `while (${when} && !fs.existsSync(process.env.GATE)) await new Promise((wake) => setTimeout(wake, 50));`;
  const repo = shop({ "test/held.test.js": testCode(wait, ""), ...files });
  repo.env.GATE = join(repo.tmp, "gate");
  return repo;
}

test("probe and verify --early answer while the baseline is held up, and report waits for it", async () => {
  const repo = heldShop();
  const impatient = { env: { JIT_REVIEW_STEP_SECONDS: "1" } };
  const { review, baseline } = await repo.json(["start"], impatient);
  try {
    assert.equal(baseline, "pending");
    const input =
      'import { call } from "./jit-probe.cjs"; import { price } from "./src/price.js"; await call("price", price, 100);';
    assert.equal((await repo.json(["probe", review, "probe.mjs", "--stdin"], { input })).differences, 1);
    const { verdicts } = await repo.verify(review, plan([risk("threshold", "assert.equal(price(100), 90);")]), {
      args: ["--early"],
    });
    assert.deepEqual(verdicts, { threshold: "catching" });
    await repo.json(["report", review], { ...impatient, code: 7 });
    fs.writeFileSync(repo.env.GATE, "");
    assert.equal((await repo.json(["report", review, "--wait"])).catching, 1);
  } finally {
    await repo.json(["discard", review]);
  }
});

test("a judged plan waits for its report, and a second call runs nothing again", async () => {
  const repo = heldShop();
  const runs = join(repo.tmp, "runs");
  const counted = risk("threshold", `fs.appendFileSync(${JSON.stringify(runs)}, "x"); assert.equal(price(100), 90);`);
  const input = JSON.stringify(plan([{ ...counted, views: BUG }]));
  const impatient = { env: { JIT_REVIEW_STEP_SECONDS: "0.01" } };
  const { review } = await repo.json(["start", "--replay-seconds", "0"], impatient);
  try {
    const early = ["verify", review, "--early", "--plan", "-"];
    const { done } = repo.launch([...early, "--wait"], { input });
    await until(() => fs.existsSync(join(review, "results.json")), "the test has run");
    // Longer than a plan without judgements would wait.
    await setTimeout(4000);
    fs.writeFileSync(repo.env.GATE, "");
    assert.match((await done).stdout, /## JIT Review: 1 catching tests/);

    const once = fs.statSync(runs).size;
    assert.equal((await repo.json(["verify", review, "--wait"])).tests[0].verdict, "catching");
    assert.equal(fs.statSync(runs).size, once);
  } finally {
    await repo.json(["discard", review]);
  }
});

test("a red test of the project, whose reruns need the baseline's end, does not hold verify --early up", async () => {
  const repo = heldShop({ "test/price.test.js": testCode("assert.equal(price(100), 90);") });
  const { review } = await repo.json(["start"], { env: { JIT_REVIEW_STEP_SECONDS: "1" } });
  try {
    const leads = join(review, "leads.json");
    await until(() => fs.existsSync(leads) && fs.readFileSync(leads, "utf8").includes('"replayed"'), "replay has run");
    const input = JSON.stringify(plan([risk("threshold", "assert.equal(price(100), 90);")]));
    const { tests } = await repo.json(["verify", review, "--early", "--plan", "-"], { input });
    assert.equal(tests[0].verdict, "catching");
    fs.writeFileSync(repo.env.GATE, "");
    const { findings } = await repo.json(["report", review, "--wait"]);
    assert.deepEqual(findings.flatMap(({ tests: names }) => names).sort(), ["suite-1", "threshold"]);
  } finally {
    await repo.json(["discard", review]);
  }
});

test("a proven bug is reported before the suite on the diff has ended, and a clean result is not", async () => {
  const repo = heldShop({}, 'fs.readFileSync("src/price.js", "utf8").includes("total < 0")');
  const { review } = await repo.json(["start", "--replay-seconds", "0", "--timeout", "300"]);
  const early = (body, env) =>
    repo.run(["verify", review, "--early", "--plan", "-"], {
      input: JSON.stringify(plan([risk("threshold", body, { views: BUG })])),
      env,
    });
  try {
    const { stdout } = await early("assert.equal(price(100), 90);", { JIT_REVIEW_STEP_SECONDS: "20" });
    assert.match(
      stdout,
      /\*\*Not safe to commit:\*\* it has 1 proven bug[\s\S]*not run whole on the diff[\s\S]*did not wait/,
    );
    const clean = await early("assert.equal(price(200), 180);", { JIT_REVIEW_STEP_SECONDS: "15" });
    assert.doesNotMatch(clean.stdout, /## JIT Review/);
    fs.writeFileSync(repo.env.GATE, "");
    const { stdout: report } = await repo.run(["report", review, "--wait"]);
    assert.match(report, /\*\*Safe to commit, as far as was tested:\*\* 1 test and the project's suite/);
    assert.doesNotMatch(report, /did not wait/);
  } finally {
    await repo.json(["discard", review]);
  }
});

test("probe --early --wait outlasts the step's limit, and does not wait for the proof", async () => {
  const repo = shop();
  const [gate, runs] = ["gate", "runs"].map((name) => join(repo.tmp, name));
  const { review } = await repo.json(["start", "--wait", "--replay-seconds", "0"]);
  // Each run after the first two rounds is held up.
  const hold = `echo >> ${runs}; sleep 1; while [ $(wc -l < ${runs}) -gt 4 ] && [ ! -e ${gate} ]; do sleep 0.1; done`;
  const input = `${hold}\njit_case text 'cat "$TREE/src/price.js"'`;
  try {
    const { leads } = await repo.json(["probe", review, "cases.sh", "--stdin", "--early", "--wait"], {
      input,
      env: { JIT_REVIEW_STEP_SECONDS: "0.01" },
    });
    assert.deepEqual(
      leads.map(({ confirmed }) => confirmed),
      [false],
    );
  } finally {
    fs.writeFileSync(gate, "");
    await repo.json(["discard", review]);
  }
});
