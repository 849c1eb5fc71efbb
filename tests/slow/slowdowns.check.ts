// Leads of kind `slower`. The scripts state their own times, so that nothing here depends on the clock.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import dedent from "dedent";
import { agentsMd, Repo, ROOT, tempFolder, writeFiles } from "../support/repo.ts";
import { needs } from "../support/toolchains.ts";

test("a call is slower only at three times the parent's time in every round, and is then judged and rechecked", async () => {
  const repo = new Repo({ "AGENTS.md": agentsMd("node --test"), "times.sh": "sort=2\nsum=2\nluck=2\n" });
  const review = await repo.stage({ "times.sh": "sort=6\nsum=5.9\nluck=50\n" }).start();
  const [script, runs] = ["probe.sh", "runs"].map((name) => join(tempFolder(), name));
  fs.writeFileSync(
    script,
    dedent`
      . ./times.sh
      [ $luck = 50 ] && echo >> ${runs} && [ $(wc -l < ${runs}) = 6 ] && luck=2
      printf 'value\tseen\t%s\n' $sort >> $JIT_PROBE_OUT
      printf 'cost\t%s\t%s\n' sort $sort sum $sum luck $luck >> $JIT_PROBE_OUT
    `,
  );
  const { leads } = await repo.json(["probe", review, script, "--run", "sh {}"]);
  assert.deepEqual(
    leads.filter(({ kind }) => kind === "slower").map(({ id, location, parent, diff }) => [id, location, parent, diff]),
    [["slower-1", "times.sh:1", "2 ms", "6 ms"]],
  );

  const risks = [{ lead: "slower-1", views: { intent: "bug", callers: "bug" } }];
  await repo.verify(review, { intents: [{ intent: "Tidy", invariants: "As quick", risks }] });
  const { stdout, code } = await repo.run(["report", review, "--fail-on", "bug"]);
  assert.equal(code, 1);
  assert.match(stdout, /sort took 2 ms and now takes 6 ms/);
  assert.deepEqual((await repo.json(["save", review, "--all"])).proposed, []);
  const state = async () => (await repo.json(["recheck", review])).findings[0].state;
  assert.equal(await state(), "confirmed");
  repo.write({ "times.sh": "sort=3\nsum=2\nluck=2\n" });
  assert.equal(await state(), "fixed");
});

test("the first answer of a slow script has its slowdowns, in a file that the script ran", async () => {
  const files = (ms) => ({ "a.js": `exports.ms = ${ms};\n`, "b.js": `exports.ms = ${ms};\n` });
  const repo = new Repo({ "AGENTS.md": agentsMd("node --test"), ...files(2) }).stage(files(20));
  const review = await repo.start("--no-sandbox");
  const input = dedent`
    const fs = require("node:fs");
    const seen = [["value", "sort", 1], ["cost", "sort", require("./b.js").ms]];
    for (const line of seen) console.log(["JIT-PROBE", ...line].join("\t"));
    const mark = ${JSON.stringify(join(tempFolder(), "slept"))};
    if (!fs.existsSync(mark)) setTimeout(() => fs.writeFileSync(mark, ""), 5100);
  `;
  const { slower, leads } = await repo.json(["probe", review, "cases.cjs", "--stdin", "--early", "--wait"], { input });
  assert.deepEqual([slower, leads[0].location], [1, "b.js:1"]);
});

const HELPERS = {
  node: [
    ["jit-probe.cjs", "jit-probe.cjs", "main.mjs", "main.mjs"],
    dedent`
      import { cost } from "./jit-probe.cjs";
      await cost("works", async () => 1);
      cost("fails", () => null.x);
    `,
  ],
  python3: [
    ["jit_probe.py", "jit_probe.py", "main.py", "main.py"],
    dedent`
      from jit_probe import cost
      cost("works", lambda: 1)
      cost("fails", lambda: 1 / 0)
    `,
  ],
  go: [
    ["jit-probe.go.txt", "helper.go", "main.go", "run", "main.go", "helper.go"],
    dedent`
      package main
      func main() {
        jitCost("works", func() (interface{}, error) { return 1, nil })
        jitCost("fails", func() (interface{}, error) { panic("no") })
      }
    `,
  ],
};

for (const [program, [[helper, placed, name, ...args], code]] of Object.entries(HELPERS))
  test(`under ${program}, cost records a call's result, and its time unless it fails`, needs(program), () => {
    const cwd = tempFolder();
    writeFiles(cwd, { [placed]: fs.readFileSync(join(ROOT, "templates/probes", helper)), [name]: code });
    const lines = execFileSync(program, args, { cwd, encoding: "utf8" }).trim().split("\n");
    const seen = lines
      .map((line) => JSON.parse(line.replace("JIT-PROBE\t", "")))
      .filter(({ status }) => status !== "begin");
    assert.deepEqual(
      seen.map(({ status, label }) => `${status} ${label}`),
      ["value works", "cost works", "error fails"],
    );
    assert.ok(Number(seen[1].text) > 0);
  });
