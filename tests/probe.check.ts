// Probes: the JavaScript helper, the line format, and the comparison of two sides.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { shipped } from "../scripts/base/home.ts";
import { compare } from "../scripts/evidence/probe.ts";
import { parseLines } from "../scripts/formats/probe-lines.ts";
import { shownField } from "../scripts/model/difference.ts";
import { renderLeads } from "../scripts/render/leads.ts";
import { renderProbe } from "../scripts/render/probe.ts";
import { show } from "../templates/probes/jit-probe.cjs";
import { countsOf, probeBoth } from "./support/probe.ts";

const CALLS =
  'const { call } = require("./jit-probe.cjs");\nfor (const n of [1, 2, 3, 4, 5, 6]) call("f", require("./f.js"), n);';
const exporting = (body) => ({
  "f.js": `const fail = (m) => { throw new Error(m); };\nmodule.exports = (n) => ${body};`,
});
const observed = (text) => ({ ...parseLines(text), ending: "finished", output: "", log: "log" });

test("differences are grouped by kind, without what is random or only the tree's path", async () => {
  const body = (cases) => exporting(`[0, ${cases}, () => Math.random(), () => __filename][n]()`);
  const parent = body('() => 1, () => fail("a"), async () => 3, () => fail("a")');
  const diff = body('() => fail("b"), () => 2, async () => 4, async () => fail("b")');
  const result = await probeBoth("p.js", CALLS, parent, diff, { runs: 2 });
  assert.deepEqual(countsOf(result), { "value → error": 1, "other value": 1, "error → value": 1, "other error": 1 });
  assert.deepEqual([result.inputs, result.unsteady, result.warnings], [5, 1, []]);
  assert.match(renderProbe(result), /- f\(3\)\n +parent: 3\n +diff: +4/);
});

test("the starter runs as TypeScript on a TypeScript project", async () => {
  process.env.JIT_REVIEW_TSX = import.meta.resolve("tsx");
  const price = (sign) => ({ "src/discount.ts": `export const price = (n: number) => (n ${sign} 100 ? n - 10 : n);` });
  const result = await probeBoth(
    "p.ts",
    readFileSync(shipped("templates/probes/starter.mjs")),
    price(">="),
    price(">"),
  );
  delete process.env.JIT_REVIEW_TSX;
  assert.deepEqual([result.inputs, result.differences], [34, 6]);
});

test("a hang keeps what came before, and names its input", async () => {
  const diff = exporting("{ while (n === 3); return n; }");
  const result = await probeBoth("p.js", CALLS, exporting("n"), diff, { limitMs: 2500 });
  assert.deepEqual([result.inputs, countsOf(result)], [3, { "value → no result": 1 }]);
  assert.match(result.warnings.join("\n"), /hung on f\(3\) on the diff[\s\S]*3 inputs were not compared/);
});

test("a promise that never settles is an error, and later calls still run", async () => {
  const code =
    'import { call } from "./jit-probe.cjs";\nimport f from "./f.js";\nfor (const n of [1, 2, 3]) await call("f", f, n);';
  const result = await probeBoth("p.js", code, exporting("n"), exporting("n < 3 ? new Promise(() => {}) : n"));
  assert.deepEqual([result.inputs, countsOf(result)], [3, { "value → error": 2 }]);
});

test("a script that does not load on the diff never reads as clean, and on the parent is refused", async () => {
  const broken = { "f.js": "syntax error" };
  const result = await probeBoth("p.js", CALLS, exporting("n"), broken);
  assert.deepEqual(countsOf(result), { "missing on the diff": 6 });
  assert.match(result.warnings[0], /does not load on the diff: SyntaxError/);
  await assert.rejects(probeBoth("p.js", CALLS, broken, {}), /observed nothing on the parent.*SyntaxError/);
});

test("any language can print marked lines, from a folder of the tree", async () => {
  const code = 'echo noise; printf "JIT-PROBE\\tvalue\\tv\\t%s\\n" "$(cat v)"';
  const result = await probeBoth("p.sh", code, { "a b/v": "1" }, { "a b/v": "2" }, { run: "sh {}", at: "a b" });
  assert.deepEqual(result.all, [{ kind: "other value", label: "v", parent: "1", diff: "2" }]);
});

test("an unknown language, a folder outside the tree and a malformed line are bad input", async () => {
  await assert.rejects(probeBoth("p.rb", "1", {}, {}), /no built-in way/);
  await assert.rejects(probeBoth("p.js", "1", {}, {}, { at: ".." }), /not a folder of the repository/);
  assert.throws(() => compare([observed("f = 1\n")], []), { kind: "badInput" });
});

test("repeated labels and calls that mostly fail are warned about", () => {
  const run = observed("error\tf\tno\nerror\tf\tno\nvalue\tg\t1\n");
  assert.match(compare([run], [run]).warnings.join("\n"), /2 of 3 calls fail on both sides[\s\S]*labels repeat/);
});

test("printing ignores key order and tells look-alikes apart", () => {
  const cycle = { b: new Set([2, 1]), a: new Map([[1, undefined]]) };
  cycle.c = cycle;
  assert.equal(show(cycle), "{a: Map {1 => undefined}, b: Set {1, 2}, c: [cycle]}");
  const values = [0, -0, "0", 0n, null, undefined, Number.NaN, [], {}, [undefined], { a: undefined }, new Date(0)];
  assert.equal(new Set(values.map((value) => show(value))).size, values.length);
});

test("a file cut at any point keeps every whole line and no part of one", () => {
  const field = fc.stringMatching(/^[a-c #2]{0,4}$/);
  const property = fc.property(fc.array(fc.tuple(field, field)), fc.nat(200), (rows, length) => {
    const text = rows
      .map(([label, value]) => `value\t${label}\t${value}\n`)
      .join("")
      .slice(0, length);
    const texts = [...parseLines(text).observations.values()].map((each) => each.text);
    assert.deepEqual(
      texts,
      rows.slice(0, text.split("\n").length - 1).map(([, value]) => value),
    );
  });
  fc.assert(property, { seed: 7 });
});

test("100,000 observations are all compared, and long values show where they differ within the limit", () => {
  const side = (value) => observed(Array.from({ length: 100_000 }, (_, n) => `value\tf(${n})\t${value(n)}\n`).join(""));
  const [parent, diff] = [side((n) => n), side((n) => n + (n % 2))];
  assert.equal(compare([parent, parent], [diff, diff]).differences, 50_000);
  const long = (end) => [observed(`value\tf\t${"x".repeat(9000)}${end}\n`)];
  const text = renderProbe(compare(long("old"), long("new")));
  assert.ok(text.length <= 6000 && /xold\n.*xnew$/.test(text));
});

test("a probe's differences are all shown where they fit, and a few examples where they do not", () => {
  const differing = (many) => {
    const all = Array.from({ length: many }, (_, n) => ({
      kind: "other value",
      label: `f(${n})`,
      parent: "1",
      diff: "2",
    }));
    const groups = [{ kind: "other value", count: many, functions: [], examples: all.slice(0, 5) }];
    const text = renderProbe(
      { inputs: many, differences: many, unsteady: 0, failOnBoth: [], groups, warnings: [] },
      3000,
      all,
    );
    return text.match(/^- f/gm).length;
  };
  assert.deepEqual([differing(20), differing(100)], [20, 5]);
});

test("a function with long inputs still gets an example and a count of its own", () => {
  const run = (shift) => ({
    ...parseLines(
      [
        ...Array.from({ length: 9 }, (_, n) => `value\tf(${n})\t${n + shift}`),
        `value\tsatisfies("a long range")\t${shift}`,
        "",
      ].join("\n"),
    ),
    ending: "finished",
  });
  const [{ functions, examples }] = compare([run(0)], [run(1)]).groups;
  assert.deepEqual(functions, [
    { name: "f", count: 9 },
    { name: "satisfies", count: 1 },
  ]);
  assert.deepEqual(
    examples.slice(0, 2).map(({ label }) => label),
    ["f(0)", 'satisfies("a long range")'],
  );
});

test("a stack on standard error is shown without its frames, unless they are the difference", () => {
  const stack = (frame) => `Traceback:${`\n  ${frame}`.repeat(9)}\nKeyError: 'id'`;
  const shown = (parent, diff) => shownField({ part: "stderr", path: "", line: 1, parent, diff });
  assert.equal(shown(undefined, stack("a")).diff, JSON.stringify("Traceback:\n…\nKeyError: 'id'"));
  assert.equal(shown(stack("a"), stack("b")).diff, JSON.stringify(stack("b")));
});

test("a long value gets the room that short ones leave", () => {
  const lead = (diff, at) => ({ id: `probe-${at}`, location: "a.js:1", summary: "it differs", parent: "1", diff });
  const long = `${"x".repeat(600)}END`;
  const shown = (values) => renderLeads(values.map(lead), "Leads:", 15_000);
  assert.match(shown([long, ...Array(40).fill("2")]), /END/);
  assert.ok(shown(Array(41).fill(long)).length <= 15_000);
});
