// The brief: changed functions, their users, clues, and where new tests go.

import assert from "node:assert/strict";
import { test } from "node:test";
import dedent from "dedent";
import fc from "fast-check";
import { buildBrief, withCoverage } from "../scripts/evidence/brief/index.ts";
import { placeForTests } from "../scripts/evidence/brief/neighbour.ts";
import { importGraph } from "../scripts/evidence/import-graph.ts";
import { functionsIn } from "../scripts/languages/syntax/functions.ts";
import { renderBrief } from "../scripts/render/brief.ts";
import { renderPatch } from "../scripts/render/patch.ts";

/** Lines are compared by their position, so each changed line is a hunk. */
function briefOf(parent, changes, tracked = undefined) {
  const diff = Object.fromEntries(Object.entries({ ...parent, ...changes }).filter(([, text]) => text !== null));
  const files = Object.keys(changes).map((path) => {
    const [before, after] = [parent[path], diff[path]].map((text) => text?.toString().split("\n") ?? []);
    const hunks = before.flatMap((line, at) => {
      const added = after[at] ? [after[at]] : [];
      return line === after[at]
        ? []
        : { parentLine: at + 1, diffLine: at + 1, removed: [line], added, context: "def pay(a)" };
    });
    return { path, status: diff[path] ? "modified" : "deleted", hunks };
  });
  const texts = new Map(
    files.map((file) => [file, { parent: parent[file.path]?.toString(), diff: diff[file.path]?.toString() }]),
  );
  const all = new Map(Object.entries(diff).map(([path, text]) => [path, `${text}`]));
  const graph = importGraph(tracked ?? Object.keys(diff), all, files);
  return buildBrief({ files, texts, graph, runners: async () => ["vitest"] });
}

const PARENT = {
  "src/shop.ts": [
    "export function price(total: number, rate = 0.1) {",
    "  if (total < 0) return 0;",
    "  return round(total, { digits: 2 });",
    "}",
    "export const tax = (total: number) => total / 5;",
  ].join("\n"),
  "src/cart.ts": 'import { price } from "./shop";\nconst sum = price(3);',
  "src/page.ts": 'import { tax } from "./shop";\nconst title = "Our price list" + other.price(1);',
  "spec/shop.spec.ts":
    'it("prices", () => {\n  expect(price(100)).toBe(90);\n});\nimport { price } from "../src/shop";',
};
const CHANGES = {
  "src/shop.ts": PARENT["src/shop.ts"]
    .replace("0.1", "0.2")
    .replace(/.*< 0.*/, "")
    .replace("2 }", "2, floor: true }")
    .replace("export const", "const"),
  "spec/shop.spec.ts": PARENT["spec/shop.spec.ts"].replace("90", "80").replace("it(", "it.skip("),
};

test("the brief names changed functions, their callers and tests, and a changed signature", async () => {
  const brief = await briefOf(PARENT, CHANGES);
  const [price] = brief.functions;
  assert.deepEqual([price.name, price.from, price.to, price.tests], ["price", 1, 4, ["spec/shop.spec.ts"]]);
  assert.deepEqual(
    price.callers.map((use) => use.path),
    ["src/cart.ts"],
  );
  assert.deepEqual([brief.neighbour, brief.testPath], ["spec/shop.spec.ts", "spec/shop_jit.spec.ts"]);
  assert.deepEqual(
    brief.clues.map((clue) => clue.kind),
    ["signature changed"],
  );
  assert.match(renderBrief(brief, 4000), /not measured\):\n- price\(.*0\.2.*\n {2}was: price\(.*0\.1/);
});

test("coverage puts the least covered function first", async () => {
  const brief = withCoverage(await briefOf(PARENT, CHANGES), { "src/shop.ts": { hit: [1, 3], missed: [2, 5] } });
  assert.match(renderBrief(brief, 4000), /- tax.*0 of 1 lines covered[\s\S]*- price.*2 of 3 lines covered/);
});

test("deleted files, other encodings and languages without a grammar are described", async () => {
  const latin = (value) => Buffer.from(`# é\ndef net(a):\n    return ${value}\n`, "latin1");
  const parent = { "a.py": latin(1), "b.go": "package b\nfunc (c *Cart) Sum() {}", "c.rb": "x = 1" };
  const { functions } = await briefOf(parent, { "a.py": latin(2), "b.go": null, "c.rb": "x = 2" });
  const named = functions.filter((each) => each.word).map((each) => `${each.status} ${each.name}`);
  assert.deepEqual(named, ["modified net", "modified def pay(a)", "removed Cart.Sum"]);
});

test("the brief of a large diff in a large repository says how much is left out", async () => {
  const code = (value) =>
    Array.from({ length: 2500 }, (_, n) => `export function f${n}() { return ${value}; }`).join("\n");
  const tracked = Array.from({ length: 200_000 }, (_, n) => `pkg/${n % 500}/m${n}${n % 4 ? "" : ".spec"}.js`);
  const brief = await briefOf({ "a.js": code(1) }, { "a.js": code(2) }, tracked);
  const property = fc.property(fc.integer({ min: 400, max: 8000 }), (limit) => {
    const text = renderBrief(brief, limit);
    assert.ok(text.length <= limit && text.includes(brief.neighbour));
    assert.equal(text.match(/^- /gm).length + Number(/(\d+) more entries/.exec(text)[1]), brief.functions.length);
  });
  fc.assert(property, { seed: 7, numRuns: 20 });
});

test("functions are found in every language with a grammar", async () => {
  for (const [path, code, names] of [
    [
      "a.jsx",
      "class A { m() {} }\nexports.b = function () {};\nconst C = memo(() => <i />);\nx = { d() {} };",
      "A.m b C d",
    ],
    ["a.py", "class A:\n  @x\n  async def m(self): pass\n", "A.m"],
    ["a.rs", "impl Show for A { fn m(&self) {} }\npub fn b() {}", "A.m b"],
    ["A.java", "class A { A() {} int m(int a) { return a; } }", "A.A A.m"],
  ]) {
    assert.equal((await functionsIn(path, code)).map((each) => each.name).join(" "), names);
  }
});

test("the example path follows the project's habits and is free", () => {
  for (const [source, tracked, expected] of [
    ["lib/a.js", ["test/fixtures/a.js", "test/a.js", "test/a_jit.js"], "test/a_jit2.js"],
    ["src/a.ts", [], "test/a_jit.test.ts"],
    ["shop/a.py", ["tests/conftest.py", "tests/unit/test_b.py"], "tests/unit/test_a_jit.py"],
    ["pkg/a.go", ["other/b_test.go"], "pkg/a_jit_test.go"],
    ["core/src/a.rs", [], "core/tests/a_jit.rs"],
    ["src/main/java/A.java", ["src/test/java/BTest.java"], "src/test/java/AJitTest.java"],
  ]) {
    assert.equal(
      placeForTests({ source, graph: importGraph(tracked, new Map(), []), runners: [], functions: [], files: [] })
        .testPath,
      expected,
    );
  }
});

test("callers are followed through workspace packages and new names, and a match by name alone is kept apart", async () => {
  const code = (n) => dedent`
    export function parse(text) { return ${n}; }
    export class Cart {
      total() { return ${n}; }
    }`;
  const project = {
    "core/package.json": '{ "name": "@shop/core", "main": "dist/index.js" }',
    "core/src/index.ts": 'export * from "./cart.js";',
    "core/src/cart.ts": code(1),
    "core/test/cart.test.ts": 'import { other } from "./other";',
    "web/renamed.ts": 'import { parse as read } from "@shop/core";\nread("1");',
    "web/whole.ts": 'import * as core from "@shop/core";\nJSON.parse("1");\ncore.parse("1");\nnew core.Cart().total();',
    "web/stranger.ts": 'import { parse } from "yaml";\nparse("1");\nbill.total();',
    "web/page.test.ts": 'import { parse } from "@shop/core";\ntest("reads", () => parse("1"));',
  };
  const brief = await briefOf(project, { "core/src/cart.ts": code(2) });
  const places = (uses) => uses.map(({ path, line }) => `${path}:${line}`).sort();
  assert.deepEqual(
    brief.functions.map((each) => [each.name, places(each.callers), places(each.namesakes)]),
    [
      ["parse", ["web/renamed.ts:2", "web/whole.ts:3"], []],
      ["Cart.total", ["web/whole.ts:4"], ["web/stranger.ts:3"]],
    ],
  );
  assert.match(renderBrief(brief, 4000), /imitate: web\/page.test.ts\n```text\nimport \{ parse \} from "@shop\/core";/);
});

test("a deleted test file is a clue, and a workflow is no test", async () => {
  const gone = { "a.test.js": null, ".github/workflows/test.yml": null };
  const { clues } = await briefOf({ "a.test.js": "a();", ".github/workflows/test.yml": "version: 20" }, gone);
  assert.deepEqual(clues, [{ kind: "test file deleted", path: "a.test.js", line: 1 }]);
});

test("a Python function keeps its lines after code that the grammar misreads", async () => {
  const code = dedent`
    def a():
        with pager() as (stream, color):
            try:
                yield stream
            finally:
                pass

    def b():
        """Text."""
        return 1`;
  const spans = (await functionsIn("a.py", code)).map(({ from, to }) => `${from}-${to}`);
  assert.deepEqual(spans, ["1-6", "8-10"]);
});

test("a long doc is in the patch when there is room, and never in place of source", async () => {
  const guide = Array.from({ length: 100 }, (_, at) => `Sentence ${at} of the guide.`).join("\n");
  const { patches } = await briefOf(
    { "a.py": "rate = 1", "docs/guide.rst": guide.toUpperCase() },
    { "a.py": "rate = 2", "docs/guide.rst": guide },
  );
  assert.match(renderPatch(patches, 20_000, "diff.patch").text, /\+rate = 2[\s\S]*\+Sentence 99 of the guide\.\n```$/);
  assert.match(
    renderPatch(patches, 3000, "diff.patch").text,
    /\+rate = 2\n```\n.*diff\.patch: docs\/guide\.rst\nThat is no source: spend no call on it\.$/,
  );
  assert.match(renderPatch(patches, 0, "diff.patch").text, /a\.py, docs\/guide\.rst\nView that file whole/);
});

test("the patch gives its room to source and changelog, and none to a long list of requirements", async () => {
  const pins = Array.from({ length: 200 }, (_, at) => `package${at}==1.0`).join("\n");
  const { functions, patches } = await briefOf(
    { "a.py": "rate = 1", "CHANGES.rst": "Unreleased", "requirements/dev.txt": pins },
    { "a.py": "rate = 2", "CHANGES.rst": "Double the rate", "requirements/dev.txt": null },
  );
  assert.deepEqual(
    functions.map(({ path }) => path),
    ["a.py"],
  );
  assert.match(
    renderPatch(patches, 20_000, "diff.patch").text,
    /\+rate = 2[\s\S]*\+Double the rate\n```\n.*diff\.patch: requirements\/dev\.txt\nThat is no source: spend no call on it\.$/,
  );
});

test("the brief has the unchanged code that the change uses, is called by or shares a rare name with, and no other", async () => {
  const used = ["export const WIDTH = [\n  80,\n];", "export function toRow(order) {\n  return [order.id];\n}"];
  const [sharing, caller] = [
    "export const count = (all) => all.rowCount;",
    "export const print = (order) => csv(order);",
  ];
  const code = (body) => `import { toRow, WIDTH } from "./rows.js";\nexport const csv = (order) => ${body};`;
  const { nearby } = await briefOf(
    {
      "rows.js": [...used, "export function unused() {}", "export const OTHER = 1;", sharing].join("\n"),
      "main.js": `import { csv } from "./csv.js";\n${caller}\nexport function apart() {}`,
      "csv.js": code("order"),
    },
    { "csv.js": code("csv(toRow(order), WIDTH, order.rowCount)") },
  );
  assert.deepEqual(
    nearby.map(({ path, line, text }) => [`${path}:${line}`, text]),
    [
      ["rows.js:4", used[1]],
      ["rows.js:1", used[0]],
      ["main.js:2", caller],
      ["rows.js:9", sharing],
    ],
  );
});

test("an edited constant is not shown as unchanged code", async () => {
  const code = (n) => `const A_B = [\n  0,\n  ${n},\n];\nconst C_D = ${n};\nconst E_F = 1;\n`;
  const { nearby } = await briefOf({ "a.js": code(1) }, { "a.js": code(2) });
  assert.deepEqual(
    nearby.map(({ text }) => text),
    ["const E_F = 1;"],
  );
});

test("the patch numbers the diff's lines, and shows the start of a long changed test after the source", async () => {
  const cases = (n) => Array.from({ length: 400 }, (_, at) => `assert rate(${at}) == ${n}`).join("\n");
  const source = (n) => `${"\n".repeat(10)}def rate(a):\n    return ${n}`;
  const { patches } = await briefOf(
    { "a.py": source(1), "test_a.py": cases(1) },
    { "a.py": source(2), "test_a.py": cases(2) },
  );
  const text = renderPatch(patches, 3000, "diff.patch").text;
  assert.ok(text.includes("11 def rate(a):\n  -    return 1\n12+    return 2\n=== test_a.py\n"), text);
  assert.match(text, /^1\+assert rate\(0\) == 2$[\s\S]*the rest of test_a\.py$/m);
  assert.ok(text.length <= 3000);
});

test("the brief places every caller, and names the scripts that load the change", async () => {
  const uses = 'import { f } from "./lib.js";\nf();\nf();\nf();\nf();\nf();\ng(); // not f()';
  const brief = await briefOf(
    {
      "lib.js": "export const f = () => 1;",
      "tool.js": `#!/usr/bin/env node\n${uses}`,
      "spawned.js": 'import "./lib.js";',
      "other.js": 'import "./lib.js";',
      "a.test.js": 'spawnSync("node", ["spawned.js"]);',
      "src/shop/__init__.py": "",
      "src/shop/serve.py": 'if __name__ == "__main__": print(1)',
    },
    { "lib.js": "export const f = () => 2;", "src/shop/serve.py": 'if __name__ == "__main__": print(2)' },
  );
  assert.deepEqual(brief.scripts, ["python3 -m shop.serve", 'node "$TREE"/tool.js', 'node "$TREE"/spawned.js']);
  assert.match(renderBrief(brief, 4000), /callers:\n(.*f\(\);\n){3} +tool\.js:6,7\n/);
});
