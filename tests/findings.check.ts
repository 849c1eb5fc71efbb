import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { marked } from "marked";
import { stringify } from "yaml";
import { reportSchema } from "../scripts/model/report-schema.ts";
import { renderMarkdown } from "../scripts/render/markdown.ts";
import { fingerprint, ROOT } from "./support/repo.ts";
import { CATCH, DIFF, FIXED, plan, risk, shop } from "./support/shop.ts";

const SECRET = "hunter2-hunter2-hunter2";
const HOSTILE = "<img src=x> [a](http://x) **b**\n### Next \u001b[31m@octocat";

const repo = shop({ "src/far.js": "export const far = 1;\n" });
repo.stage({ "src/price.js": `${DIFF}export function unused() {\n  return 1;\n}\n` });
repo.env.SHOP_API_TOKEN = SECRET;
const review = await repo.start();
await repo.verify(
  review,
  plan([
    CATCH,
    risk(
      "as-text",
      "assert.equal(`${price(100)} ${process.env.SHOP_API_TOKEN}`, `90 ${process.env.SHOP_API_TOKEN}`);",
      { severity: "low" },
    ),
    risk("negative", "assert.equal(price(-5), -5);", { severity: "medium", location: "src/price.js:2" }),
    risk("flag", "assert.equal(price(-1) < 0, true);", { risk: HOSTILE, severity: "low", location: "src/far.js:1" }),
  ]),
  { args: ["--no-mutants"] },
);

const judge = (entries) => fs.writeFileSync(join(review, "judgements.yaml"), stringify(entries));
const JUDGED = {
  threshold: { change: "price(100) was 90 and is now 100", cause: "threshold comparison", views: { intent: "bug" } },
  "as-text": { cause: "Threshold comparison", views: { intent: "bug", callers: "bug" } },
  negative: { change: "price(-5) was -5 and is now 0", views: { intent: "intended" } },
  flag: { views: { intent: "intended" } },
};
const report = async (...args) => (await repo.run(["report", review, ...args])).stdout;
const exitOf = async (what) => (await repo.run(["report", review, "--fail-on", what])).code;

test("unjudged catches all count, are grouped by the line that causes them, and fail only --fail-on catch", async () => {
  const { catching, findings } = await repo.json(["report", review]);
  assert.deepEqual(
    [catching, findings.map(({ name, judgement }) => `${name} ${judgement}`)],
    [4, ["threshold unjudged", "negative unjudged"]],
  );
  assert.deepEqual([await exitOf("catch"), await exitOf("bug")], [1, 0]);
});

test("a malformed judgement names its line and loses no result", async () => {
  judge({ threshold: { views: { intent: "maybe" } } });
  assert.deepEqual((await repo.json(["report", review], { code: 2 })).error.problems, [
    { line: 3, message: "views.intent: must be one of bug, intended, unsure" },
  ]);
  judge({ treshold: { views: { intent: "bug" } } });
  assert.match((await repo.json(["report", review], { code: 2 })).error.message, /treshold: is no test .* threshold/);
});

test("one cause is one finding, an intended change moves aside, and a signal turns a lone view into a question", async () => {
  judge(JUDGED);
  const data = reportSchema.parse(JSON.parse(await report("--format", "json")));
  assert.deepEqual(
    data.findings.map(({ tests, judgement }) => [tests, judgement]),
    [
      [["threshold", "as-text"], "bug"],
      [["negative"], "intended"],
      [["flag"], "question"],
    ],
  );
  assert.equal(data.catching, 3);
  assert.deepEqual(data.findings[2].missingViews, ["contract", "callers"]);
  assert.match(data.findings[2].question, /was true and is now false\. Is that intended\?$/);
  assert.deepEqual(data.unreached, [{ file: "src/price.js", lines: [6] }]);
  assert.equal(await exitOf("bug"), 1);
});

test("the summary counts in the plural, and accounts for the catches that the title leaves out", async () => {
  assert.match(await report(), /4 catching.*The title leaves out 1 catching test judged intended\./);
  const data = await repo.json(["report", review]);
  const twice = { ...data, findings: [...data.findings, ...data.findings] };
  assert.match(renderMarkdown(twice), /6 findings: 2 bugs, 2 questions, 2 intended\./);
});

test("the report follows the skeleton, keeps the plan's text as text and masks secrets", async () => {
  const text = await report();
  const headings = (markdown) =>
    marked.lexer(markdown).flatMap((token) => (token.type === "heading" ? [token.text] : []));
  const [, intents, catching, ...rest] = headings(fs.readFileSync(join(ROOT, "templates/report.md"), "utf8"));
  assert.deepEqual(headings(text), [
    "JIT Review: 3 catching tests",
    intents,
    catching,
    "Questions for the author",
    "Intended changes",
    ...rest,
  ]);
  assert.match(
    text,
    /1\. \*\*threshold\*\* — risk: Risk of threshold\n {3}- Intent ref: #1\n {3}- Mutant killed: skipped:degraded\n {3}- Failure on diff: .*90.*100.*\n {3}- Location: src\/price\.js:3\n/,
  );
  assert.doesNotMatch(marked.parse(text), /<img|>a<\/a>|<strong>b</);
  assert.ok(!text.includes("\u001b") && !text.includes(SECRET) && text.includes("[masked]"));
});

test("a finding's command reproduces it", async () => {
  const [{ reproduce }] = (await repo.json(["report", review])).findings;
  assert.match(repo.sh(reproduce), /on the parent: passed\n.*on the diff: failed \(assertion/);
});

test("the GitHub review comments only on lines of the diff, and keeps the rest in its body", async () => {
  const { event, body, comments } = JSON.parse(await report("--format", "github"));
  assert.equal(event, "COMMENT");
  assert.deepEqual(
    comments.map(({ path, line, side }) => [path, line, side]),
    [["src/price.js", 3, "RIGHT"]],
  );
  assert.match(body, /src\/far\.js:1/);
  assert.ok(!body.includes("@octocat") && !body.includes(review));
});

test("SARIF has one result a finding, at the level of its judgement", async () => {
  const [{ results }] = JSON.parse(await report("--format", "sarif")).runs;
  assert.deepEqual(
    results.map(({ level, locations }) => [level, locations[0].physicalLocation.region.startLine]),
    [
      ["error", 3],
      ["note", 2],
      ["warning", 1],
    ],
  );
});

test("save proposes first, refuses bad places, and never overwrites", async () => {
  const before = fingerprint(repo.dir);
  const { saved, proposed } = await repo.json(["save", review, "--all"]);
  assert.deepEqual([saved, proposed.map(({ name }) => name)], [[], ["threshold", "as-text", "flag"]]);
  const refused = async (...args) => (await repo.json(["save", review, ...args, "--yes"], { code: 2 })).error.code;
  for (const to of ["test/price.test.js", "../out.test.js", ".git/hooks/pre-commit.js"])
    assert.equal(await refused("threshold", "--to", to), "bad-destination");
  assert.equal(await refused("threshold", "--to", "test/deeper/"), "does-not-load");
  assert.equal(await refused("nobody"), "unknown-test");
  assert.deepEqual(fingerprint(repo.dir), before);

  await repo.json(["save", review, "threshold", "--to", "test/kept.test.js", "--yes"]);
  assert.equal(fs.readFileSync(join(repo.dir, "test/kept.test.js"), "utf8"), CATCH.code);
  assert.equal(repo.git("status", "--short"), "M  src/price.js\nA  test/kept.test.js");
});

test("a finding is downgraded when its file changes, and recheck tells what the fix mended", async () => {
  const states = ({ findings }) => findings.map(({ state }) => state).join();
  repo.write({ "README.md": "unrelated\n" });
  assert.equal(states(await repo.json(["status", review])), "confirmed,confirmed,confirmed,confirmed");
  repo.write({ "src/price.js": FIXED });
  assert.equal(states(await repo.json(["status", review])), "needs_review,needs_review,needs_review,needs_review");
  const rechecked = await repo.json(["recheck", review, "--wait"]);
  assert.equal(states(rechecked), "fixed,fixed,confirmed,confirmed");
  const events = rechecked.events.filter(({ name }) => name === "threshold");
  assert.deepEqual(
    events.map(({ type }) => type),
    ["confirmed", "downgraded", "fixed"],
  );
  assert.match(events[1].detail, /src\/price\.js changed/);
  assert.match(events[2].detail, /passes on the working tree, and fails on the diff: .*90/);
  assert.deepEqual(
    (await repo.json(["status"])).reviews.map((each) => each.review),
    [review],
  );
});

test("a review from a newer release is refused whole, and can still be discarded", async () => {
  const marker = join(review, "review.json");
  fs.writeFileSync(marker, JSON.stringify({ ...JSON.parse(fs.readFileSync(marker, "utf8")), format: 3 }));
  assert.equal((await repo.json(["report", review], { code: 2 })).error.code, "newer-format");
  assert.equal((await repo.json(["discard", review])).discarded, true);
});
