import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import dedent from "dedent";
import { stringify } from "yaml";
import { YamlInput } from "../scripts/model/yaml-input.ts";
import { ROOT, tempFolder } from "./support/repo.ts";
import { CATCH, DIFF, mutant, PARENT, plan, risk, shop } from "./support/shop.ts";

const repo = shop({ "src/discount.js": PARENT });
fs.symlinkSync(tempFolder(), join(repo.dir, "away"));
repo.stage({ "src/discount.js": `${DIFF}${"//\n".repeat(6)}` });
const review = await repo.start();

const problemsOf = async (text) => (await repo.verify(review, text, { code: 2 })).error.problems;

test("every problem of a plan is reported at once, each at its line", async () => {
  const text = stringify(
    plan([
      risk("a", "", { ...mutant("total", "sum"), severity: "grave" }),
      risk("b", "", { ...mutant("total >== 100", "x"), location: "src/price.js:99" }),
      risk("a", "", { path: "../out.test.js", colour: "red" }),
      risk("d", "", {
        path: "away/in.test.js",
        mutant: [mutant("0.9", "1").mutant, { file: "/etc/hosts", find: "a", replace: "b" }],
      }),
      risk("e", "", { path: "test/price.test.js", untestable: "too hard" }),
    ]),
  );
  const lines = text.split("\n");
  const found = (await problemsOf(text)).map(({ line, message }) => `${lines[line - 1].trim()} => ${message}`);
  const expected = [
    /^severity: grave => .*must be one of high, medium, low/,
    /^find: total => .*matches 5 times.*\n.*src\/price\.js:1: export function price/,
    /^location: src\/price\.js:99 => .*has no line 99/,
    /^find: total >== 100 => .*nearest is line 3: return total > 100/,
    /^colour: red => .*not a known field/,
    /^name: a => .*used twice/,
    /^path: \.\.\/out\.test\.js => .*outside the repository/,
    /^- file: \/etc\/hosts => .*is absolute/,
    /^path: away\/in\.test\.js => .*outside the repository/,
    /^- risk: Risk of e => .*either `test` or `untestable`/,
    /^path: test\/price\.test\.js => .*already exists/,
  ];
  assert.equal(found.length, expected.length, found.join("\n"));
  for (const [index, pattern] of expected.entries()) assert.match(found[index], pattern);
  assert.deepEqual(
    fs.readdirSync(join(review, "logs")).filter((name) => name.startsWith("dual")),
    [],
  );
});

test("plans past the caps, the size or the nesting, or with broken YAML, are refused", async () => {
  const [intent] = plan([CATCH]).intents;
  const untestable = { risk: "r", location: "src/price.js:1", severity: "low", untestable: "why" };
  const crowded = {
    intents: Array.from({ length: 6 }, (_, n) => ({ ...intent, risks: Array(n ? 0 : 4).fill(untestable) })),
  };
  assert.deepEqual(
    (await problemsOf(crowded)).map(({ message }) => /at most \d \w+/.exec(message)[0]),
    ["at most 5 intents", "at most 3 risks"],
  );
  assert.equal((await problemsOf("intents:\n  - intent: a: b\n"))[0].line, 2);
  assert.match((await problemsOf(`intents: ${"[".repeat(100_000)}`))[0].message, /nests deeper/);
  const bomb = [
    "a0: &a0 [x, x]",
    ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`),
  ].join("\n");
  assert.match((await problemsOf(bomb))[0].message, /alias/i);
  assert.equal((await repo.verify(review, "#".repeat(600_000), { code: 2 })).error.code, "file-too-large");
});

test("the shipped templates work, also with a BOM, CRLF and other letter case", async () => {
  const template = (name) => fs.readFileSync(join(ROOT, "templates", name), "utf8");
  const untidy = (text) =>
    `\uFEFF${text.replace("intents:", "Intents:").replace("severity: high", "Severity: HIGH").replaceAll("\n", "\r\n")}`;
  const { verdicts } = await repo.verify(review, untidy(template("plan.yaml")));
  assert.deepEqual(verdicts, { "discount-at-threshold": "catching" });
  fs.writeFileSync(join(review, "judgements.yaml"), untidy(template("judgements.yaml")));
  const { findings, uncovered, notes } = await repo.json(["report", review]);
  assert.deepEqual([findings[0].judgement, findings[0].severity, notes], ["bug", "high", []]);
  assert.equal(uncovered[0].reason, "needs the audit service");
});

test("a second document, a key in two spellings, a fence and cut code are each one problem, at their line", async () => {
  const read = (text) => new YamlInput("plan.yaml", text, "").value;
  for (const [lines, expected] of [
    [["intents: []", "---", "intents: []"], /a problem.*:2: a second YAML document/s],
    [["risks: []", "Risks: []"], /a problem.*:2: risks is given twice/s],
    [["&key risks: []", "*key : []"], /a problem.*:2: risks is given twice/s],
    [["file: a", "replace: colour = #fff"], /a problem.*:2: replace: YAML cuts/s],
    [["replace: #fff"], /a problem.*:1: replace: YAML cuts/s],
    [['find: label = "a # b"'], /a problem.*:1: find: YAML cuts/s],
  ])
    assert.throws(() => read(lines.join("\n")), expected);
  const fenced = ["The plan:", "```yaml", stringify(plan([CATCH])), "```"].join("\n");
  assert.deepEqual(
    (await problemsOf(fenced)).map(({ line, message }) => [line, /Markdown fence/.test(message)]),
    [[2, true]],
  );
});

test("prose keeps the text after a #, and comments stay comments", () => {
  const text = dedent`
    ---
    Risk: The fix for #12 is lost
    change: #12 is back
    invariants:
      - The # of rows stays
    untestable: needs a service  # a comment
    severity: high #a comment
    find: total > 100 # a comment
    replace: # a comment
    intent: "quoted" # a comment
    ---
  `;
  for (const ending of ["\n", "\r\n"])
    assert.deepEqual(new YamlInput("plan.yaml", text.replaceAll("\n", ending), "").value, {
      risk: "The fix for #12 is lost",
      change: "#12 is back",
      invariants: ["The # of rows stays"],
      untestable: "needs a service",
      severity: "high",
      find: "total > 100",
      replace: "",
      intent: "quoted",
    });
});
