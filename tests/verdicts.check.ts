import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fingerprint, planOf, Repo } from "./support/repo.ts";
import { CATCH, counting, DIFF, mutant, plan, risk, SHOP, shop, testCode } from "./support/shop.ts";

test("every verdict is reached, and the repository is byte for byte the same afterwards", async (t) => {
  const repo = shop();
  repo.write({
    "node_modules/left/index.js": "module.exports = 1;\n",
    "node_modules/left/package.json": '{ "name": "left" }',
  });
  const before = fingerprint(repo.dir);
  const review = await repo.start();
  const { byName } = await repo.verify(
    review,
    plan([
      CATCH,
      {
        ...CATCH,
        name: "again",
        path: "test/again.test.js",
        code: `// again\n${CATCH.code.replace('"case"', '"other title"')}`,
      },
      risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8")),
      risk("weak", "assert.equal(price(1), 1);", mutant("0.9", "0.8")),
      risk("unbuildable", "assert.equal(price(2), 2);", mutant("return 0;", "return (;")),
      risk("plain", "assert.equal(price(3), (await import('left')).default + 2);"),
      risk("new-behaviour", "assert.equal(price(-1), 0);"),
      risk("skipped", "t.skip();"),
      risk("race", `if (price(-1) === 0) { ${counting(join(repo.tmp, "race"))} assert.notEqual(n, 3); }`),
      risk("no-package", "", { code: testCode("", 'import "not-installed";') }),
      risk("elsewhere", "", {
        code: testCode("assert.equal(price(100), 100);", `import { price } from "${join(repo.dir, "src/price.js")}";`),
      }),
    ]),
  );
  const is = (sentence, name, expected) =>
    t.test(sentence, () => {
      for (const [field, value] of Object.entries(expected)) {
        if (value instanceof RegExp) assert.match(byName[name][field], value);
        else assert.equal(byName[name][field], value, JSON.stringify(byName[name]));
      }
    });
  await is("a test that fails only on the diff is catching, and its mutant goes on the parent", "threshold", {
    verdict: "catching",
    mutant: "yes",
    mutantNote: undefined,
  });
  await is("the same code under other names is a duplicate", "again", { verdict: "duplicate", reason: /threshold/ });
  await is("a test that kills its mutant is hardening", "rate", { verdict: "hardening" });
  await is("a test that survives its mutant is zero-kill", "weak", { verdict: "zero-kill" });
  await is("a mutant that does not compile kills nothing", "unbuildable", {
    verdict: "zero-kill",
    reason: /does not compile/,
  });
  await is("a test without a mutant is passing, and sees the installed packages", "plain", { verdict: "passing" });
  await is("a test that fails on the parent is invalid", "new-behaviour", { verdict: "invalid" });
  await is("a test skipped on the parent is invalid", "skipped", { verdict: "invalid" });
  await is("a test that flips only on the diff is called out", "race", { verdict: "flaky", possibleRace: true });
  await is("a missing third-party package is inconclusive", "no-package", {
    verdict: "inconclusive",
    reason: /not-installed/,
  });
  await is("a test of the live checkout is inconclusive", "elsewhere", {
    verdict: "inconclusive",
    reason: /never reached/,
  });
  assert.deepEqual(
    [byName.threshold.failure.kind, /90.*100/.test(byName.threshold.failure.message)],
    ["assertion", true],
  );

  const { uncovered, notes, stages } = await repo.json(["report", review]);
  assert.deepEqual(
    uncovered.map(({ risk }) => risk.replace("Risk of ", "")),
    ["weak", "unbuildable", "new-behaviour", "skipped", "race", "no-package", "elsewhere"],
  );
  assert.match(notes[0], /race .* new race/);
  assert.equal(stages.mutants.calls, 4);
  for (let times = 0; times < 2; times++) await repo.json(["discard", review]);
  assert.equal(fs.existsSync(review), false);
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("a review in which no test ran validly exits 6 and says no evidence under its title", async () => {
  const repo = shop();
  const review = await repo.start();
  const live = testCode("assert.equal(price(100), 90);", `import { price } from "${join(repo.dir, "src/price.js")}";`);
  const risks = [risk("live", "", { code: live }), risk("typo", "assert.equal(;")];
  const { verdicts } = await repo.verify(review, plan(risks), { code: 6 });
  assert.deepEqual(verdicts, { live: "inconclusive", typo: "invalid" });
  assert.match((await repo.run(["report", review])).stdout, /^## JIT Review: 0 catching tests\n\n.*no evidence/);
  assert.equal((await repo.run(["report", review, "--fail-on", "bug"])).code, 6);
});

test("a slow test skips the mutants for the rest of the review, and the report says so", async () => {
  const repo = shop();
  const review = await repo.start();
  const slow = risk(
    "slow",
    "await new Promise((wake) => setTimeout(wake, 300)); assert.equal(price(1000), 900);",
    mutant("0.9", "0.8"),
  );
  const { byName, stages } = await repo.verify(review, plan([slow]), { args: ["--slow-test", "0.25"] });
  assert.deepEqual(
    [byName.slow.verdict, byName.slow.mutant, stages.mutants],
    ["passing", "skipped:degraded", undefined],
  );
  assert.match((await repo.json(["report", review])).notes.join(), /1 mutant skipped.*over the limit of 0.25 s/);
});

test("a pure deletion needs no risks and no mutant, and a deleted guard can still be caught", async () => {
  const repo = new Repo({ ...SHOP, "src/price.js": DIFF }).stage({ "src/price.js": DIFF.replace(/.*return 0;\n/, "") });
  const review = await repo.start();
  await repo.verify(review, "intents:\n  - intent: Remove dead code\n    invariants: Nothing changes\n");
  const { stdout } = await repo.run(["report", review]);
  assert.match(stdout, /no behavioral risks to probe/);
  assert.doesNotMatch(stdout, /Self-check/);
  await repo.verify(review, planOf("src/price.js:4", [risk("guard", "assert.equal(price(-5), 0);")]));
  const [finding] = (await repo.json(["report", review])).findings;
  assert.deepEqual(
    [finding.mutantKilled, finding.location],
    ["none", { file: "src/price.js", line: 4, side: "parent" }],
  );
});

test("what the suite leaves in the parent's tree fakes no catch", async () => {
  const litter =
    'for (const name of ["made", "tmp"]) fs.mkdirSync(name); fs.writeFileSync("made/a", ""); fs.writeFileSync("tmp/a", ""); fs.writeFileSync("data.txt", "altered");';
  const repo = shop({ ".gitignore": "tmp/\n", "data.txt": "original", "test/litter.test.js": testCode(litter) });
  const review = await repo.start();
  const body =
    'assert.deepEqual([price(1), fs.existsSync("made"), fs.existsSync("tmp"), fs.readFileSync("data.txt", "utf8")], [1, false, false, "original"]);';
  assert.deepEqual((await repo.verify(review, plan([risk("same", body)]), { args: ["--no-mutants"] })).verdicts, {
    same: "passing",
  });
});

test("source files that are named like tests or configuration can still be reached", async () => {
  const names = ["src/health-check.js", "src/api-spec.js", "src/app.config.js"];
  const holding = (code) => Object.fromEntries(names.map((name) => [name, code]));
  const repo = new Repo({ ...SHOP, ...holding("export const n = 1;\n") }).stage(holding("export const n = +1;\n"));
  const risks = names.map((name, at) =>
    risk(`t${at}`, "", {
      location: `${name}:1`,
      code: testCode("assert.equal(n, 1);", `import { n } from "../${name}";`),
    }),
  );
  const { verdicts } = await repo.verify(await repo.start(), plan(risks), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { t0: "passing", t1: "passing", t2: "passing" });
});
