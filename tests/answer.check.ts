// The one answer, and the one comparison of two sides. Both are pure.

import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import { answerOf, gateOf } from "../scripts/model/answer.ts";
import { differingFields, shownField } from "../scripts/model/difference.ts";
import { show } from "../templates/probes/jit-probe.cjs";

fc.configureGlobal({ seed: 20_261_231, numRuns: 400 });

const SAFE = {
  findings: [],
  openLeads: 0,
  failingPromises: 0,
  flips: 0,
  validChecks: 1,
  isReviewed: true,
  isSearched: true,
  baseline: { isGreen: true, passed: 100 },
  suite: { status: "green", passed: 100 },
  editsTests: false,
};
const seldom = (usual, ...others) => fc.constantFrom(...Array(6).fill(usual), ...others);
const knowledge = fc.record({
  findings: seldom([], ...["bug", "question", "unjudged", "intended"].map((judgement) => [{ judgement }])),
  openLeads: seldom(0, 1),
  failingPromises: seldom(0, 1),
  flips: seldom(0, 1),
  validChecks: seldom(2, 0),
  isReviewed: seldom(true, false),
  isSearched: seldom(true, false),
  baseline: fc.record({ isGreen: seldom(true, false), passed: seldom(100, 0, undefined) }),
  suite: fc.record({ status: seldom("green", "red", "flaky"), passed: seldom(100, 0, 10, 90, undefined) }),
  editsTests: fc.boolean(),
});
const loss = fc.constantFrom(
  (known) => ({ ...known, suite: undefined }),
  (known) => ({ ...known, baseline: undefined }),
  (known) => ({ ...known, suite: known.suite && { ...known.suite, passed: undefined } }),
  (known) => ({ ...known, baseline: known.baseline && { ...known.baseline, passed: undefined } }),
  (known) => ({ ...known, isSearched: false }),
  (known) => ({ ...known, validChecks: Math.max(0, known.validChecks - 1) }),
  (known) => ({ ...known, findings: known.findings.map(() => ({ judgement: "unjudged" })) }),
);

test("taking evidence away never turns an answer into safe", () => {
  const seen = new Set();
  const property = fc.property(knowledge, fc.array(loss, { minLength: 1, maxLength: 3 }), (known, losses) => {
    const { status } = answerOf(known);
    seen.add(status);
    return status === "safe" || answerOf(losses.reduce((less, lose) => lose(less), known)).status !== "safe";
  });
  fc.assert(property);
  assert.equal(seen.size, 3);
});

test("the catch gate opens only under safe, and the bug gate never opens wider than its two reasons", () => {
  fc.assert(
    fc.property(knowledge, (known) => {
      const answer = answerOf(known);
      const isGrave =
        known.findings.some(({ judgement }) => judgement === "bug") ||
        (known.suite.status === "red" && known.baseline.isGreen);
      assert.equal(gateOf(answer, "catch") === "done", answer.status === "safe");
      assert.equal(gateOf(answer, "bug"), isGrave ? "findings" : known.validChecks === 0 ? "noVerdict" : "done");
    }),
  );
});

test("each condition of safe is a reason of its own", () => {
  const green = (more) => ({ suite: { status: "green", ...more } });
  const rows = [
    [{}, "safe"],
    [{ findings: [{ judgement: "intended" }], suite: { status: "red" } }, "not-safe suite-red"],
    [{ findings: [{ judgement: "question", isPromise: true }] }, "not-safe broken-promise"],
    [{ suite: undefined }, "not-known suite-not-run"],
    [{ suite: { status: "flaky" } }, "not-known flips-on-diff"],
    [green({ passed: 0 }), "not-known suite-ran-nothing"],
    [green({ passed: 99 }), "not-known suite-lost-tests"],
    [{ ...green({ passed: 99 }), editsTests: true }, "safe"],
    [{ ...green({ passed: 40 }), editsTests: true }, "not-known suite-lost-tests"],
    [green({}), "not-known suite-uncounted"],
    [green({ noticesBreakage: true }), "safe"],
    [{ openLeads: 1 }, "not-known open-lead"],
    [{ failingPromises: 1 }, "not-known failing-promise"],
    [{ validChecks: 0 }, "not-known no-evidence"],
  ];
  for (const [change, expected] of rows) {
    const { status, reasons } = answerOf({ ...SAFE, ...change });
    assert.equal([status, ...reasons.map(({ code }) => code)].join(" "), expected);
  }
});

const value = (text, parts) => ({ status: "value", text, parts });
const shown = (parent, diff) =>
  differingFields(parent, diff)
    .map(shownField)
    .map((each) => `${each.path}: ${each.parent} → ${each.diff}`);

test("against a steady parent, two values differ exactly when their texts do", () => {
  const anyValue = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: fc.constantFrom(...`[{("',: a`) }));
  fc.assert(
    fc.property(anyValue, anyValue, anyValue, (shared, one, other) => {
      const [parent, diff] = [one, other].map((own) => value(show({ shared, own })));
      return differingFields([parent, parent], diff).length > 0 === (parent.text !== diff.text);
    }),
  );
});

test("a field that varies on the parent is left out, and the rest still counts, in each notation", () => {
  const notations = [
    (id, fee) => `{id: "${id}", user: {fee: ${fee}}}`,
    (id, fee) => `{'id': '${id}', 'user': User(fee=${fee})}`,
    (id, fee) => `Receipt{id: "${id}", user: User{fee: ${fee}}}`,
  ];
  for (const write of notations) {
    const parent = [value(write("a", 6)), value(write("b", 6))];
    assert.deepEqual(shown(parent, value(write("c", 6))), []);
    assert.deepEqual(shown(parent, value(write("c", 0))), ["user.fee: 6 → 0"]);
  }
  assert.deepEqual(shown([value("{id: 1, n: 2}"), value("{id: 2, n: 2}")], value("{n: 2}")), ["id: 1 → (absent)"]);
});

test("output is compared by its lines, and by its fields when it is JSON", () => {
  const printed = (stdout) => value("", { stdout });
  const parent = [printed("took 12 ms\nok a\nok b\n"), printed("took 15 ms\nok a\nok b\n")];
  assert.deepEqual(shown(parent, printed("took 9 ms\nok a\nok b\n")), []);
  assert.deepEqual(shown(parent, printed("took 9 ms\nok b\n")), ['stdout line 2: "ok a" → (absent)']);
  assert.deepEqual(shown(parent, printed("took 9 ms\nok a\nok b \n")), ['stdout line 3: "ok b" → "ok b "']);
  const json = [1, 2].map((at) => printed(JSON.stringify({ at, list: [{ n: 1 }] }, null, 2)));
  assert.deepEqual(shown(json, printed('{"list":[{"n":2}],"at":3}')), ["stdout.list[0].n: 1 → 2"]);
});
