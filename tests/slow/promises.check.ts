// Bugs in new code, and fixes that were tried.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import dedent from "dedent";
import { marked } from "marked";
import { reportSchema } from "../../scripts/model/report-schema.ts";
import { fingerprint, planOf, Repo, tempFolder } from "../support/repo.ts";
import { counting, DIFF, risk, SHOP, testCode } from "../support/shop.ts";

const REFUND = `${dedent`
  // Gives money back. Never more
  // than was paid.
  export const refund = (paid, asked) => Math.max(paid, asked);

  export const fee = (paid) => paid / 100; // #fees
  export const note = (order) => order.note.trim();
`}\n\n`;
const IMPORT = 'import { fee, note, refund } from "../src/refund.js";';

const repo = new Repo(SHOP).commit(
  {
    "src/price.js": DIFF,
    "src/refund.js": REFUND,
    "test/refund.test.js": testCode("assert.equal(refund(5, 5), 5);\n  assert.equal(fee(50), 0.5);", IMPORT),
  },
  "Add refunds\n\nThe fee is in whole cents.",
);
const before = fingerprint(repo.dir);
const review = await repo.start("HEAD", "--request", "A full refund gives everything back");

const CAP = { quote: "Never more than was paid", source: "src/refund.js:1" };
const edit = (find, replace, file = "src/refund.js") => ({ file, find, replace });
const promised = (name, body, promise, fix) => ({ ...risk(name, ""), code: testCode(body, IMPORT), promise, fix });
const plan = (risks) => planOf("src/refund.js:3", risks);
const CAPPED = promised("capped", "assert.equal(refund(5, 9), 5);", CAP, edit("Math.max", "Math.min"));
const bug = { views: { intent: "bug", contract: "bug" } };

test("a quote that does not stand at its source, and a fix that does not fit, are refused before anything runs", async () => {
  const cases = [
    [{ promise: { ...CAP, quote: "Never less than was paid" } }, /is not in src\/refund.js/],
    [{ promise: { ...CAP, source: "src/refund.js:7" } }, /but at src\/refund.js:1/],
    [{ promise: { ...CAP, source: "../outside.md:1" } }, /leads outside/],
    [{ promise: { ...CAP, source: "message" } }, /no commit message/],
    [{ promise: { quote: "in whole cents", source: "request" } }, /not in the request/],
    [{ promise: { quote: "Math.max(paid", source: "src/refund.js:3" } }, /changed by the fix/],
    [{ promise: { quote: CAP.quote } }, /needs `quote` and `source`/],
    [{ promise: { universal: "no surprises" } }, /must be one of no-crash/],
    [{ fix: edit("Math.abs", "Math.min") }, /fix.find: not found/],
    [{ fix: edit("0.5", "1", "test/refund.test.js") }, /holds tests/],
  ];
  const risks = cases.map(([change], at) => ({ ...CAPPED, name: `t${at}`, path: `test/${at}.test.js`, ...change }));
  const { error } = await repo.verify(review, plan(risks), { code: 2 });
  assert.equal(error.problems.length, cases.length, error.message);
  for (const [at, [, message]] of cases.entries()) assert.match(error.problems[at].message, message);
});

test("a promise is broken only when its test fails steadily and a fix mends it without harm", async () => {
  const flips = `${counting(join(tempFolder(), "runs"))} assert.ok(refund(1, 1) && n % 2);`;
  const { verdicts, byName } = await repo.verify(
    review,
    plan([
      { ...CAPPED, ...bug },
      promised("kept", "assert.equal(refund(7, 7), 7);", { quote: "gives everything back", source: "request" }),
      promised("no-help", "assert.equal(refund(5, 8), 5);", CAP, edit("Math.max", "Math.pow")),
      promised("no-fix", "assert.equal(refund(5, 7), 5);", CAP),
      promised(
        "harmful",
        "assert.equal(fee(150), 2);",
        { quote: "The fee is in whole cents", source: "message" },
        edit("paid / 100", "Math.round(paid / 100)"),
      ),
      { ...risk("unreached", ""), code: testCode("assert.ok(true);", ""), promise: CAP },
      promised("flips", flips, CAP, CAPPED.fix),
      {
        ...promised("crash", "note({});", { universal: "No crash on valid input" }, [
          edit("order.note.trim()", "order.note?.trim()"),
          edit("// #fees", "// #fees\n// The note is optional."),
        ]),
        location: "src/refund.js:6",
      },
      risk("threshold", "assert.equal(price(100), 90);", {
        location: "src/price.js:3",
        fix: edit("> 100", ">= 100", "src/price.js"),
        ...bug,
      }),
      risk("negative", "assert.equal(price(-5), -5);", {
        location: "src/price.js:2",
        fix: edit("return 0", "return 1", "src/price.js"),
        views: { intent: "intended" },
      }),
    ]),
  );
  assert.deepEqual(verdicts, {
    capped: "broken-promise",
    kept: "passing",
    "no-help": "inconclusive",
    "no-fix": "inconclusive",
    harmful: "inconclusive",
    unreached: "inconclusive",
    flips: "flaky",
    crash: "broken-promise",
    threshold: "catching",
    negative: "catching",
  });
  assert.match(byName.harmful.reason, /breaks test\/refund.test.js/);
  assert.match(byName.unreached.reason, /never reached the changed code/);
  assert.deepEqual(
    ["capped", "threshold", "negative", "no-help"].map((name) => byName[name].fix.verified),
    [true, true, false, false],
  );
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("the report has bugs in new code apart from the title's count, with patches that apply", async () => {
  const { stdout, code } = await repo.run(["report", review, "--fail-on", "bug"]);
  assert.equal(code, 1);
  assert.match(stdout, /^## JIT Review: 1 catching tests\n\n.*2 proven bugs \(1 in new code\)/);
  const section = stdout.split("### Bugs in new code")[1].split("\n### ")[0];
  assert.match(section, /“Never more than was paid” \(src\/refund.js:1\)\n.*expected 5, actual 9/);
  assert.doesNotMatch(section, /threshold|parent/);
  const patches = [];
  marked.walkTokens(marked.lexer(stdout), ({ lang, text }) => void (lang === "diff" && patches.push(`${text}\n`)));
  assert.equal(patches.length, 3);
  for (const input of patches) execFileSync("git", ["apply", "--check"], { cwd: repo.dir, input });
  reportSchema.parse(await repo.json(["report", review]));
  const { runs } = await repo.json(["report", review, "--format", "sarif"]);
  assert.ok(runs[0].results.some(({ level, message }) => level === "error" && message.text.includes(CAP.quote)));
});

test("the GitHub format suggests the lines of a verified fix", async () => {
  const { comments, body } = await repo.json(["report", review, "--format", "github"]);
  const suggested = comments.map(({ path, line, start_line = line, body }) => [
    `${path}:${start_line}-${line}`,
    /```suggestion\n(.*)\n```/s.exec(body)[1],
  ]);
  assert.deepEqual(Object.fromEntries(suggested), {
    "src/price.js:3-3": "  return total >= 100 ? total * 0.9 : total;",
    "src/refund.js:3-3": "export const refund = (paid, asked) => Math.min(paid, asked);",
    "src/refund.js:6-6": "// The note is optional.\nexport const note = (order) => order.note?.trim();",
  });
  assert.match(body, /\/\/ #fees/);
});

test("a broken promise is reproduced, rechecked, saved and remembered like a catch", async () => {
  const { parent, diff, fixed } = await repo.json(["reproduce", review, "capped"]);
  assert.deepEqual([parent, diff.outcome.status, fixed.outcome.status], [undefined, "failed", "passed"]);
  const { proposed } = await repo.json(["save", review, "--all"]);
  assert.deepEqual(proposed.map(({ name }) => name).sort(), ["capped", "crash", "threshold"]);
  await repo.json(["save", review, "capped", "--to", "test/deep/"], { code: 2 });
  await repo.json(["save", review, "capped", "--to", "test/cap.test.js", "--yes"]);
  assert.equal(fs.readFileSync(join(repo.dir, "test/cap.test.js"), "utf8"), CAPPED.code);

  repo.write({ "src/refund.js": REFUND.replace("Math.max", "Math.min") });
  const { findings } = await repo.json(["recheck", review]);
  const states = Object.fromEntries(findings.map(({ name, state }) => [name, state]));
  assert.deepEqual([states.capped, states.crash], ["fixed", "confirmed"]);

  await repo.json(["discard", review, "--remember"]);
  const next = await repo.json(["start", "HEAD", "--wait"]);
  const { id } = next.leads.find(({ summary }) => summary.startsWith("Risk of capped"));
  const intents = [{ intent: "Add refunds", invariants: "Prices stay", risks: [{ lead: id }] }];
  assert.deepEqual((await repo.verify(next.review, { intents })).verdicts, { [id]: "broken-promise" });
  assert.equal((await repo.run(["report", next.review, "--fail-on", "bug"])).code, 1);
});

test("a case of new code that is cited with `should` is never held to what the parent gave", async () => {
  const tool = (verbs) => `case $1 in\n${verbs}*) echo unknown >&2; exit 2 ;;\nesac\n`;
  const shop = new Repo({ ...SHOP, "tool.sh": tool("") }).stage({ "tool.sh": tool("refund) echo 9 ;;\n") });
  const review = await shop.start();
  const input = `jit_case 'refund 9 of 5' 'sh "$TREE/tool.sh" refund'`;
  await shop.json(["probe", review, "cases.sh", "--stdin", "--wait"], { input });
  const risks = [{ risk: "Too much is refunded", lead: "refund 9 of 5", should: "5, all that was paid", ...bug }];
  await shop.verify(review, { intents: [{ intent: "Add refunds", invariants: "none", risks }] });

  const { stdout } = await shop.run(["report", review, "--wait"]);
  assert.match(stdout, /^## JIT Review: 0 catching tests/);
  assert.match(stdout, /### Bugs in new code\n1\. \*\*probe-1.*\n.*\n.*Promise: “5, all that was paid” \(reviewer\)/);
  assert.match(stdout, /Failure on diff: `exit: 0; stdout line 1: "9" \(refund 9 of 5\)/);
  assert.doesNotMatch(stdout, /unknown/);

  const { error } = await shop.json(["save", review, "--all", "--yes"], { code: 4 });
  assert.match(error.hint, /asserts the right result \(5, all that was paid\)/);

  assert.match((await shop.run(["recheck", review])).stdout, /still fails/);
  fs.writeFileSync(join(shop.dir, "tool.sh"), tool("refund) echo 5 ;;\n"));
  assert.match((await shop.run(["recheck", review])).stdout, /another result now; if it is right/);
  const judgements = join(review, "judgements.yaml");
  fs.writeFileSync(judgements, "probe-1: { views: { intent: intended, contract: intended } }");
  assert.equal((await shop.json(["report", review, "--wait"])).answer.status, "safe");
  fs.rmSync(judgements);

  shop.git("checkout", "tool.sh");
  await shop.json(["discard", review, "--remember"]);
  const next = await shop.start("--wait");
  await shop.verify(next, { intents: [] });
  const { findings } = await shop.json(["report", next, "--wait"]);
  assert.deepEqual(findings[0].promise, { quote: "5, all that was paid", source: "reviewer" });
});
