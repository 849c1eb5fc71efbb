// What the headline and the gates say of projects that could get a false "safe", or another false statement. Never sampled.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, Repo } from "../support/repo.ts";
import { CATCH, counting, DIFF, FIXED, PARENT, plan, risk, SHOP, shop, testCode } from "../support/shop.ts";

const BUG = { intent: "bug", contract: "bug" };
const INTENDED = { intent: "intended", contract: "intended" };
const HARMLESS = { "src/price.js": `${PARENT}// A comment.\n` };
const PASSES = risk("passes", "assert.equal(price(1), 1);");
const QUICK = { args: ["--no-mutants"] };
const citing = (...risks) => ({ intents: [{ intent: "Tidy", invariants: "Results stay", risks }] });

/** The answer with its reasons, and the exit code of the catch gate. */
async function answer(repo, review) {
  const { code, stdout } = await repo.run(["report", review, "--json", "--wait", "--fail-on", "catch"]);
  const { status, reasons } = JSON.parse(stdout).answer;
  return [status, ...reasons.map((each) => each.code), code].join(" ");
}

test("a fix is safe only once the suite has passed with it, and only until the next edit", async () => {
  const repo = shop();
  const review = await repo.start();
  await repo.verify(review, plan([{ ...CATCH, views: BUG }]), QUICK);
  assert.equal(await answer(repo, review), "not-safe bug 1");
  const rechecked = await repo.write({ "src/price.js": DIFF.replace("> 100", "=== 100") }).run(["recheck", review]);
  assert.match(rechecked.stdout, /^\*\*Not safe to commit:\*\* the project's own tests fail on the working tree/);
  await repo.write({ "src/price.js": FIXED }).json(["recheck", review]);
  assert.equal(await answer(repo, review), "safe 0");
  repo.write({ "src/price.js": DIFF });
  assert.equal(await answer(repo, review), "not-safe bug suite-not-run 1");
});

test("a red suite is not safe, whatever its judgement", async () => {
  const repo = new Repo(SHOP).stage({ "src/price.js": PARENT.replace("0.9", "0.8") });
  const review = await repo.start();
  await repo.verify(review, citing({ lead: "suite-1", views: INTENDED }));
  assert.equal(await answer(repo, review), "not-safe suite-red 1");
  assert.equal((await repo.run(["report", review, "--fail-on", "bug"])).code, 1);
});

/** A review whose suite seems too slow to run, and fails on the diff. */
async function withSlowSuite() {
  const cli = 'assert.equal((await import("node:child_process")).spawnSync("node", ["cli"]).status, 0);';
  const repo = new Repo({ ...SHOP, "cli.js": "", "test/end.test.js": testCode(cli, "") });
  repo.env.XDG_CACHE_HOME = join(repo.tmp, "cache");
  await repo.stage(HARMLESS).json(["discard", await repo.start()]);
  const cache = join(repo.env.XDG_CACHE_HOME, "jit-review/baselines");
  for (const file of fs.readdirSync(cache).map((name) => join(cache, name)))
    fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), ms: 61_000 }));
  const review = await repo.stage({ "cli.js": "missing();\n" }).start();
  await repo.verify(review, plan([{ ...PASSES, views: BUG }]), QUICK);
  return { repo, review };
}

test("a suite that was too slow to run is not known, and a gate runs it", async () => {
  const { repo, review } = await withSlowSuite();
  assert.match((await repo.run(["report", review])).stdout, /\*\*Not known to be safe to commit:\*\* .*--whole-suite/);
  assert.equal((await repo.run(["report", review, "--fail-on", "bug", "--wait"])).code, 1);
});

test("verify --wait runs a slow suite when a safe answer lacks nothing else", async () => {
  const { repo, review } = await withSlowSuite();
  assert.match((await repo.run(["verify", review, "--early", "--wait"])).stdout, /Next: judge each catch \(suite-1\)/);
  assert.match((await repo.run(["report", review])).stdout, /\*\*Not safe to commit:\*\* the project's own tests fail/);
});

test("a command that the diff makes run fewer tests is not known, and a plan with no test is no evidence", async () => {
  const scripts = (line) => ({ "package.json": JSON.stringify({ type: "module", scripts: { test: line } }) });
  const repo = new Repo({
    ...SHOP,
    ...scripts("node --test"),
    "AGENTS.md": agentsMd("npm test"),
    "test/b.test.js": testCode(""),
  });
  const review = await repo.stage({ ...HARMLESS, ...scripts("node --test test/b.test.js") }).start();
  await repo.verify(review, citing({ risk: "r", location: "src/price.js:2", severity: "low", untestable: "No time" }));
  assert.equal(await answer(repo, review), "not-known no-evidence suite-lost-tests 6");
  assert.equal((await repo.run(["report", review, "--fail-on", "bug"])).code, 6);
});

test("a test that flips only on the diff, and a promise that fails with no fix, are not known", async () => {
  const repo = shop();
  const review = await repo.start();
  const race = risk("race", `if (price(-1) === 0) { ${counting(join(repo.tmp, "n"))} assert.notEqual(n, 2); }`);
  const promise = risk("promised", "assert.ok(price(-1) < 0);", { promise: { universal: "no-crash" } });
  await repo.verify(review, plan([PASSES, race, promise]));
  assert.equal(await answer(repo, review), "not-known failing-promise flips-on-diff 1");
});

test("a remembered answer covers only the same check with the same values", async () => {
  const repo = shop();
  const first = await repo.start();
  await repo.verify(first, plan([{ ...CATCH, views: INTENDED }]), QUICK);
  await repo.json(["discard", first, "--remember"]);
  const next = await repo.start();
  await repo.verify(next, plan([CATCH]), QUICK);
  assert.equal(await answer(repo, next), "safe 0");
  await repo.verify(next, plan([risk("other", "assert.equal(price(50 + 50), 90);")]), QUICK);
  assert.equal(await answer(repo, next), "not-safe unconfirmed-change 1");
  const worse = await repo.stage({ "src/price.js": DIFF.replace(": total", ": total * 2") }).start();
  await repo.verify(worse, plan([PASSES, CATCH]), QUICK);
  assert.match(await answer(repo, worse), /^not-safe unconfirmed-change/);
});

test("a promise that the parent breaks too is an older bug, and blocks nothing", async () => {
  const repo = new Repo({
    ...SHOP,
    "src/refund.js": "export const refund = (paid, asked) => Math.max(paid, asked);\n",
  });
  const review = await repo.stage(HARMLESS).start();
  const capped = risk("capped", "", {
    code: testCode("assert.equal(refund(5, 9), 5);", 'import { refund } from "../src/refund.js";'),
    location: "src/refund.js:1",
    views: BUG,
    promise: { universal: "no-data-loss" },
    fix: { file: "src/refund.js", find: "max", replace: "min" },
  });
  await repo.verify(review, plan([capped, PASSES]), QUICK);
  const { code, stdout } = await repo.run(["report", review, "--fail-on", "bug"]);
  assert.equal(code, 0);
  assert.match(stdout, /\*\*Safe to commit[\s\S]*### Older bugs.*\n1\. \*\*capped/);
});

test("with no sandbox, a diff whose code reaches outside is never half undone, and its location is a guess", async () => {
  const source = (folder, name) =>
    `import fs from "node:fs";\nconst folder = () => ${folder};\n${"\n".repeat(8)}export const clean = () => (fs.rmSync(${name}, { recursive: true, force: true }), folder().length);\n`;
  const repo = new Repo();
  repo.env.DATA = join(repo.tmp, "data");
  fs.mkdirSync(repo.env.DATA);
  repo.commit({
    ...SHOP,
    "src/price.js": source("process.env.DATA", 'folder() + "/old"'),
    "test/price.test.js": testCode(
      "assert.equal(clean(), process.env.DATA.length);",
      'import { clean } from "../src/price.js";',
    ),
  });
  repo.stage({ "src/price.js": source('process.env.DATA + "/old"', "folder()") });
  const { stdout } = await repo.run(["start", "--wait", "--no-sandbox", "--replay-seconds", "0"]);
  assert.match(stdout, /suite-1 probably in src\/price\.js: /);
  assert.ok(fs.existsSync(repo.env.DATA));
});

test("a secret from a variable or an ignored file reaches no output, no cache and no saved test", async () => {
  const [inEnv, inDotenv, inJson] = ["k7Wm2Lp0Hx9QzT4vB8", "correct-horse-9", "Zq81mMx0PPa7Lr55tY"];
  const read =
    '[process.env.BILLING, fs.readFileSync(".env", "utf8").trim(), JSON.parse(fs.readFileSync("local.json")).value]';
  const source = (name) =>
    `import fs from "node:fs";\nconst all = ${read};\nexport const price = (n) => ({ ${name}: [...all, btoa("u:" + all[0])], n });\n`;
  const repo = new Repo({
    ...SHOP,
    ".gitignore": ".env\nlocal.json\n",
    "src/price.js": source("old"),
    "test/price.test.js": testCode("assert.equal(price(1).n, 1);"),
  });
  repo
    .write({ ".env": `DB_PASSWORD=${inDotenv}\n`, "local.json": `{ "value": "${inJson}" }` })
    .stage({ "src/price.js": source("fresh") });
  repo.env.XDG_CACHE_HOME = join(repo.tmp, "cache");
  const started = await repo.run(["start", "--wait", "--replay-seconds", "60"], { env: { BILLING: inEnv } });
  const [, review] = /^Review: (.*)$/m.exec(started.stdout);
  const input = JSON.stringify(citing({ lead: "replay-1", views: BUG }));
  const said = [started, await repo.run(["verify", review, "--plan", "-", "--wait"], { input })];
  for (const format of ["github", "sarif", "json"]) said.push(await repo.run(["report", review, "--format", format]));
  assert.equal((await repo.json(["save", review, "--all", "--yes"], { code: 2 })).error.code, "holds-secret");
  await repo.json(["discard", review, "--remember"]);
  const all =
    said.map(({ stdout }) => stdout).join() + repo.sh('cat "$XDG_CACHE_HOME"/jit-review/[bf]*/*; git diff --cached');
  assert.match(all, /1 proven bug[\s\S]*\[masked\]/);
  for (const secret of [inEnv, inDotenv, inJson, btoa(`u:${inEnv}`).slice(4, 20)])
    assert.ok(!all.includes(secret), secret);
});
