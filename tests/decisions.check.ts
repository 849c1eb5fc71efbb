// The pure decisions: the verdict table, the gate, ranking and signals.

import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import { isProductFile } from "../scripts/languages/file-roles.ts";
import { missingPackage } from "../scripts/languages/missing-package.ts";
import { sourceOfCase } from "../scripts/model/check.ts";
import { valuesIn } from "../scripts/model/failure-values.ts";
import { gate } from "../scripts/model/gate.ts";
import { groupAndRank } from "../scripts/model/rank.ts";
import { signalsOf } from "../scripts/model/signals.ts";
import { afterMutant, decide } from "../scripts/model/verdict.ts";

fc.configureGlobal({ seed: 20_261_225, numRuns: 500 });

const PASS = { status: "passed", cases: 1 };
const failed = (kind, message = "boom") => ({ status: "failed", failure: { kind, message } });
const FAIL = failed("assertion");
const outcome = fc.constantFrom(
  PASS,
  PASS,
  FAIL,
  FAIL,
  failed("load"),
  failed("timeout"),
  { status: "skipped" },
  { status: "absent", reason: "r" },
);
const round = fc.record({ parent: outcome, diff: outcome });
const proof = fc.constantFrom({ reached: true }, { reached: false, cause: "c" });
/** Mostly steady, since four random rounds are nearly always flaky. */
const evidence = fc
  .tuple(round, fc.option(fc.tuple(fc.nat(3), round), { freq: 2 }), proof)
  .map(([usual, odd, proof]) => {
    const rounds = [0, 1, 2, 3].map((at) => (odd?.[0] === at ? odd[1] : usual));
    return { shared: rounds.slice(0, 3), alone: rounds.slice(3), proof };
  });
const verdictOf = (given) => decide(given, () => undefined).verdict;
const always = ({ shared, alone }, side, status) => [...shared, ...alone].every((each) => each[side].status === status);

test("a test is catching exactly when it always passes on the parent and always fails on the diff", () => {
  fc.assert(
    fc.property(
      evidence,
      (given) =>
        (verdictOf(given) === "catching") === (always(given, "parent", "passed") && always(given, "diff", "failed")),
    ),
  );
});

test("a test reads as clean exactly when it always passes on both sides and noticed the canary", () => {
  fc.assert(
    fc.property(
      evidence,
      (given) =>
        (verdictOf(given) === "passing") ===
        (always(given, "parent", "passed") && always(given, "diff", "passed") && given.proof.reached),
    ),
  );
});

test("any flip is flaky, unless runs alone show that company caused it", () => {
  const [both, caught, parentLoses] = [
    { parent: PASS, diff: PASS },
    { parent: PASS, diff: FAIL },
    { parent: FAIL, diff: FAIL },
  ];
  const judged = (shared, quiet, sharedAgain) =>
    verdictOf({ shared, alone: Array(4).fill(quiet), sharedAgain, proof: { reached: true } });
  assert.equal(judged([caught, caught, caught], both, caught), "passing");
  assert.equal(judged([parentLoses, caught, parentLoses], caught, parentLoses), "catching");
  assert.equal(judged([caught, caught, caught], both, both), "flaky");
  assert.equal(judged([caught, both, both], both, caught), "flaky");
  assert.equal(judged([both, caught, caught], caught, caught), "flaky");
  assert.equal(
    judged([{ parent: failed("error", "listen EADDRINUSE"), diff: PASS }, both, both], both, both),
    "passing",
  );
});

test("a test that ran fewer cases on the diff is inconclusive", () => {
  assert.equal(
    verdictOf({ shared: [{ parent: { ...PASS, cases: 2 }, diff: PASS }], alone: [], proof: { reached: true } }),
    "inconclusive",
  );
});

test("a mutant never changes a catch, and only an assertion or an error kills it", () => {
  fc.assert(
    fc.property(outcome, (ran) => {
      assert.equal(afterMutant({ verdict: "catching" }, ran, false).verdict, "catching");
      assert.equal(afterMutant({ verdict: "passing" }, ran, false).verdict, ran === FAIL ? "hardening" : "zero-kill");
    }),
  );
  assert.equal(afterMutant({ verdict: "passing" }, failed("timeout"), false).reason, "the mutant only timed out");
  assert.equal(
    afterMutant({ verdict: "catching" }, FAIL, true).mutantNote,
    "it fits only the diff, where the test fails without the mutant too",
  );
});

test("a missing package is told from a missing module of the project's own", () => {
  const missing = (message) => missingPackage({ kind: "load", message }, (name) => name.startsWith("shop"));
  assert.deepEqual(
    [
      "Cannot find package 'left-pad' imported from x",
      "No module named 'numpy'",
      "Cannot find module './gone.js'",
      "No module named 'shop.tax'",
      "Cannot find module '@/x'",
    ].map(missing),
    ["left-pad", "numpy", undefined, undefined, undefined],
  );
});

const view = fc.constantFrom(undefined, "bug", "intended", "unsure");
const signals = fc.subarray([{ points: "bug" }, { points: "noise" }]);

test("the gate follows its table", () => {
  const [towardsBug, towardsNoise] = [[{ points: "bug" }], [{ points: "noise" }]];
  const rows = [
    [{}, towardsBug, "unjudged"],
    [{ intent: "intended", contract: "bug", callers: "bug" }, [], "question"],
    [{ intent: "intended", callers: "intended", contract: "unsure" }, towardsBug, "intended"],
    [{ intent: "bug" }, towardsBug, "bug"],
    [{ intent: "bug" }, towardsNoise, "question"],
    [{ intent: "intended" }, towardsBug, "question"],
    [{ intent: "bug", contract: "unsure" }, [], "question"],
    [{ intent: "unsure" }, [], "question"],
  ];
  for (const [views, given, expected] of rows) assert.equal(gate(views, given), expected, JSON.stringify(views));
});

test("the gate ignores the order of views, and never calls intended what one view calls a bug", () => {
  fc.assert(
    fc.property(view, view, view, signals, (a, b, c, given) => {
      const judgement = gate({ intent: a, contract: b, callers: c }, given);
      assert.equal(gate({ intent: c, contract: a, callers: b }, given.toReversed()), judgement);
      assert.ok(judgement !== "intended" || ![a, b, c].includes("bug"));
    }),
  );
});

const catches = fc.uniqueArray(
  fc.record({
    name: fc.string(),
    severity: fc.constantFrom("high", "medium", "low"),
    failure: fc.record({ message: fc.constantFrom("a", "b", "c") }),
    cause: fc.constantFrom(undefined, "x", "X ", "y"),
    judgement: fc.constantFrom("bug", "question", "unjudged", "intended"),
    signals,
  }),
  { selector: (each) => each.name, maxLength: 15 },
);
const shuffled = catches.chain((all) =>
  fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
);

test("ranking loses no catch, hides none behind an intended one, and ignores the order of its input", () => {
  const names = (groups) => groups.map(({ members }) => members.map(({ name }) => name));
  fc.assert(
    fc.property(shuffled, ([all, reordered]) => {
      const groups = groupAndRank(all);
      assert.deepEqual(names(groups).flat().sort(), all.map(({ name }) => name).sort());
      assert.deepEqual(names(groupAndRank(reordered)), names(groups));
      for (const { lead, members } of groups) {
        assert.ok(members.every((each) => (each.judgement === "intended") === (lead.judgement === "intended")));
        assert.equal(
          lead.judgement === "bug",
          members.some((each) => each.judgement === "bug"),
        );
      }
    }),
  );
});

test("rank is the severity's weight divided by the catches with that symptom", () => {
  const of = (name, severity, message) => ({ name, severity, failure: { message }, judgement: "bug", signals: [] });
  const groups = groupAndRank([of("a", "high", "same"), of("b", "high", "same"), of("c", "medium", "own")]);
  assert.deepEqual(
    groups.map(({ lead, rank }) => [lead.name, rank]),
    [
      ["c", 2],
      ["a", 1.5],
      ["b", 1.5],
    ],
  );
});

test("expected and actual are read back from each runner's wording", () => {
  const wordings = [
    (e, a) => `expected ${e}, actual ${a} (Expected values to be strictly equal)`,
    (e, a) => `expected: <${e}> but was: <${a}>`,
    (e, a) => `Price(100) = ${a}, want ${e}`,
    (e, a) => `assertion \`left == right\` failed left: ${a} right: ${e}`,
    (e, a) => `assert ${a} == ${e}`,
    (e, a) => `AssertionError: ${a} != ${e}`,
  ];
  const value = fc
    .oneof(fc.jsonValue({ maxDepth: 0, stringUnit: fc.constantFrom("a", "b", "1") }), fc.array(fc.nat()))
    .map((each) => JSON.stringify(each));
  fc.assert(
    fc.property(fc.constantFrom(...wordings), value, value, (say, expected, actual) =>
      assert.deepEqual(valuesIn(say(expected, actual)), { expected, actual }),
    ),
  );
});

test("each signal is raised by its own sign alone", () => {
  const raised = (kind, message, code = "", intent = { intent: "Add a flag" }) =>
    signalsOf({ failure: { kind, message }, check: code.kind ? code : { kind: "test", code }, intent }).map(
      ({ name }) => name,
    );
  const plain = "expected 1, actual 2";
  const script = { code: 'probe("sum", () => shop.total());\nprobe("pay", () => checkout());' };
  const caseOf = (label) => ({ kind: "case", script, label });
  const rows = [
    [raised("assertion", plain), []],
    [raised("assertion", plain, "expect(send).toHaveBeenCalledTimes(1)"), ["mock-assertion"]],
    [raised("assertion", plain, "assert cart._items == []"), ["private-access"]],
    [raised("error", "TypeError: total() takes 1 positional argument but 2 were given"), ["changed-signature"]],
    [raised("error", "TypeError: shop.total is not a function", "shop.total()"), ["removed-name"]],
    [raised("error", "TypeError: shop.total is not a function", "checkout()"), ["new-exception"]],
    [raised("error", "TypeError: shop.total is not a function", caseOf("sum")), ["removed-name"]],
    [raised("error", "TypeError: shop.total is not a function", caseOf("pay")), ["new-exception"]],
    [raised("load", "undefined: total", { kind: "suite", fromParent: [] }), ["new-exception"]],
    [raised("load", "undefined: total", { kind: "project-test", fromParent: ["a_test.go"] }), ["removed-name"]],
    [raised("assertion", 'expected {"a":1,"b":2}, actual {"b":2,"a":1}'), ["key-order"]],
    [raised("assertion", "expected [ 2, 1 ], actual [ 1, 2 ]"), []],
    [raised("assertion", "expected throws TypeError: unexpected keyword argument 'on', actual 3"), []],
    [
      raised("assertion", "expected 3, actual throws TypeError: unexpected keyword argument 'on'"),
      ["changed-signature"],
    ],
    [raised("assertion", "assert 'not implemented' == 'implemented'"), ["not-implemented"]],
    [raised("error", "NotImplementedError"), ["not-implemented"]],
    [raised("error", "connect ECONNREFUSED"), ["service-down"]],
    [raised("error", "FileNotFoundError: out/report.md"), ["new-exception"]],
    [raised("assertion", plain, "", { intent: "Tidy", kind: "refactor" }), ["behaviour-should-not-change"]],
    [raised("assertion", "assert None == 3"), ["new-empty-value"]],
    [raised("error", "AttributeError: 'NoneType' object has no attribute 'id'"), ["new-exception"]],
    [raised("assertion", "expected true, actual false"), ["flipped-boolean"]],
    [raised("error", "TypeError: shop.total is not a function", "", { intent: "Remove `total`", kind: "removal" }), []],
  ];
  for (const [index, [actual, expected]] of rows.entries()) assert.deepEqual(actual, expected, `row ${index}`);
});

test("a file's name tells product code from tests and from tools' configuration", () => {
  const product = ["src/app.config.ts", "src/health-check.js", "scripts/planned-tests.ts", "data/rates.json"];
  const others = [
    "packages/app/vite.config.ts",
    "src/a.checks.ts",
    "src/a.test.tsx",
    "a_test.go",
    "tests/a.py",
    "conftest.py",
    "go.sum",
    "README.md",
  ];
  assert.deepEqual([...product, ...others].filter(isProductFile), product);
});

test("a case is not quoted when its label is also another case's input", () => {
  const code = 'probe("long", () => pad("empty"));\nprobe("empty", () => pad(""));';
  const quoted = (label) => sourceOfCase({ kind: "case", script: { file: "p.mjs", code }, label });
  assert.deepEqual([quoted("long"), quoted("empty")], ['probe("long", () => pad("empty"));', undefined]);
});

test("a case is not quoted by a line that only heads its code", () => {
  for (const code of ['@case("a")\ndef _(): pass', 'with case("a"):\n  pass', "jit_case 'a' \\\n  tool"])
    assert.equal(sourceOfCase({ kind: "case", script: { file: "p.py", code }, label: "a" }), undefined, code);
});
