// Leads of kind `api`, by each ecosystem's real tool.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import dedent from "dedent";
import { agentsMd, fingerprint, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { lacking, TOOLCHAINS } from "../support/toolchains.ts";

const test = sample(1);

const needs = (path) => (fs.existsSync(join(TOOLCHAINS, path)) ? {} : lacking(path));
const onPath = (folder) => ({ PATH: [join(TOOLCHAINS, folder), process.env.PATH].join(delimiter) });
const project = (files) =>
  new Repo({ "AGENTS.md": agentsMd("node --test"), ".gitignore": "node_modules\ndist\n", ...files });
const manifest = (fields) => JSON.stringify({ name: "shop", type: "module", ...fields }, null, 2);

/** `broken` has each lead's location, by the name that broke. */
async function start(repo, env = {}) {
  const found = await repo.json(["start", "--wait", "--no-suite"], { env });
  const broken = found.leads.map(({ summary, location }) => [summary.split(" no longer")[0], location]);
  return { ...found, broken: Object.fromEntries(broken), notes: found.notes.filter((note) => note.includes("offers")) };
}

test("a JavaScript package that loses an export, an entry point or a command has leads, which are judged and rechecked", async () => {
  const index = dedent`
    export * from "./tax.js";
    export const price = (n) => n, fee = 1;
    export const _cache = {};
    function helper() {}
  `;
  const repo = project({
    "package.json": manifest({
      exports: { ".": "./index.js", "./old": "./old.cjs", "./tax": "./tax.js" },
      bin: { shop: "cli.js" },
    }),
    "index.js": index,
    "tax.js": "export function vat() {}\nexport function duty() {}\n",
    "old.cjs": "module.exports = { a: 1, b() {} };\n",
    "cli.js": "",
    "inner.js": "export const unlisted = 1;\n",
  }).stage({
    "package.json": manifest({ exports: { ".": "./index.js", "./old": "./old.cjs" } }),
    "index.js":
      'export * from "./tax.js";\nconst price = (n) => n;\nexport { price };\nexport const more = 2, fee = 1;\n',
    "tax.js": "export function vat() {}\n",
    "old.cjs": "exports.a = 1;\n",
    "inner.js": null,
  });
  const { broken, leads, review, notes } = await start(repo);
  assert.deepEqual(Object.keys(broken).sort(), ["shop's duty", "shop/old's b", "shop/tax", "the command shop"]);
  assert.deepEqual([broken["shop's duty"], notes], ["tax.js:1", []]);

  const { id } = leads.find(({ summary }) => summary.includes("duty"));
  const fix = { file: "tax.js", find: "vat() {}", replace: "vat() {}\nexport function duty() {}" };
  const risks = [{ lead: id, fix, views: { intent: "bug", callers: "bug" } }];
  const { byName } = await repo.verify(review, { intents: [{ intent: "Tidy", invariants: "Exports stay", risks }] });
  assert.deepEqual([byName[id].verdict, byName[id].fix.verified], ["catching", true]);
  const { stdout, code } = await repo.run(["report", review, "--fail-on", "bug"]);
  assert.equal(code, 1);
  assert.match(stdout, /shop's duty is gone/);
  assert.doesNotMatch(stdout, /- save api/);
  const { parent, diff } = await repo.json(["reproduce", review, id]);
  assert.deepEqual([parent.outcome.status, diff.outcome.status], ["passed", "failed"]);
  assert.match((await repo.json(["save", review, id], { code: 2 })).error.message, /no test/);
  repo.git("restore", "--source=HEAD", "tax.js");
  assert.deepEqual((await repo.json(["recheck", review])).findings, [{ name: id, state: "fixed" }]);
});

const TYPED = dedent`
  export interface Options { round?: boolean; currency?: string }
  export type Size = "s" | "m";
  export const VERSION = "1.0";
  export function price(total: number | string) { return Number(total); }
  export function label(name: string, short?: boolean) { return short ? "" : name; }
  export function wider(total: number) { return total; }
  export class Cart {
    private items: number[] = [];
    add(item: number | string) { this.items.push(Number(item)); }
  }
  export class Till {
    #open = true;
    same(other: Till) { return other.#open; }
  }
  export function close(till: Till) { return till; }
  export type Inner<T> = T extends (infer U)[] ? U : T;
  export declare function first<T>(all: T): Inner<T>;
`;
const RETYPED = TYPED.replace("; currency?: string", "")
  .replace('"s" | "m"', '"s"')
  .replace("1.0", "1.1")
  .replaceAll("number | string", "number")
  .replace(', short?: boolean) { return short ? "" : name', ") { return name")
  .replace("wider(total: number)", "wider(total: number, round?: boolean)")
  .replace("#open = true;", "#open = true; count() { return 1; }");
const typed = (fields = {}) =>
  project({
    "package.json": manifest({ main: "dist/index.js", types: "dist/index.d.ts", ...fields }),
    "tsconfig.json":
      '{ "compilerOptions": { "strict": true, "module": "nodenext", "outDir": "dist", "lib": ["es2022"] } }',
    "src/index.ts": TYPED,
  });

test(
  "a type that stops accepting what it did is a lead, and one that only grows is not",
  needs("js/typescript"),
  async () => {
    const repo = typed().stage({ "src/index.ts": RETYPED });
    fs.cpSync(join(TOOLCHAINS, "js/typescript/node_modules/typescript"), join(repo.dir, "node_modules/typescript"), {
      recursive: true,
    });
    const { broken, notes } = await start(repo);
    assert.deepEqual(notes, []);
    assert.deepEqual(broken, {
      "shop's Options": "src/index.ts:1",
      "shop's Size": "src/index.ts:2",
      "shop's price": "src/index.ts:4",
      "shop's label": "src/index.ts:5",
      "shop's Cart": "src/index.ts:9",
    });
  },
);

test("a missing tool is noted only when a published package's declarations change", async () => {
  const notesOn = async (fields, code) => (await start(typed(fields).stage({ "src/index.ts": code }))).notes;
  assert.match(String(await notesOn({}, RETYPED)), /not compared: that needs TypeScript/);
  assert.deepEqual(await notesOn({ private: true }, RETYPED), []);
  assert.deepEqual(await notesOn({}, `${TYPED.replace("Number(total)", "+total")}\nexport const more = 1;`), []);
});

test("griffe finds what a Python package loses, and private names raise nothing", needs("griffe"), async () => {
  const repo = project({
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop:price"\n',
    "src/shop/_tax.py": "def duty(): ...\ndef vat(): ...\n",
    "src/shop/__init__.py": dedent`
      from ._tax import duty, vat
      class Cart(object): ...
      LIMIT = 1
      def price(total, rounded=False): ...
      def _helper(a): ...
      def fee(total, rate=1): ...
      def refund(): ...
    `,
  }).stage({
    "pyproject.toml": '[project]\nname = "shop"\n',
    "src/shop/__init__.py": dedent`
      from ._tax import vat
      class Cart: ...
      LIMIT = 2
      def price(total): ...
      def _helper(): ...
      def fee(total, rate=2, more=None): ...
    `,
  });
  const before = fingerprint(repo.dir);
  const { broken, notes } = await start(repo, onPath("griffe/bin"));
  assert.deepEqual(
    [Object.keys(broken).sort(), notes],
    [["shop.duty", "shop.price", "shop.refund", "the command shop"], []],
  );
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("griffe is found in the project's own environment, which need not be active", needs("griffe"), async () => {
  const repo = project({
    ".gitignore": ".venv/\n",
    "AGENTS.md": agentsMd(".venv/bin/python -c 0"),
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "def price(): ...\ndef refund(): ...\n",
  }).stage({ "shop/__init__.py": "def price(): ...\n" });
  repo.sh(`cp -a "${join(TOOLCHAINS, "griffe")}" .venv`);
  assert.deepEqual(Object.keys((await start(repo)).broken), ["shop.refund"]);
});

test("apidiff finds what a Go module loses, outside its programs and internal packages", needs("apidiff"), async () => {
  const repo = project({
    "go.mod": "module example.com/shop\n\ngo 1.21\n",
    "shop.go": "package shop\n\nconst Limit = 1\n\nfunc Price(n int) int { return n }\n\nfunc helper() {}\n",
    "internal/tax/tax.go": "package tax\n\nfunc Vat() {}\n",
    "cmd/till/main.go": "package main\n\nfunc Run() {}\n\nfunc main() {}\n",
    "cmd/old/main.go": "package main\n\nfunc main() {}\n",
  }).stage({
    "shop.go": "package shop\n\nconst Limit = 2\n\nfunc Price(n, rate int) int { return n }\n",
    "internal/tax/tax.go": "package tax\n",
    "cmd/till/main.go": "package main\n\nfunc main() {}\n",
    "cmd/old/main.go": null,
  });
  const { broken, notes } = await start(repo, onPath("apidiff"));
  assert.deepEqual(
    [broken, notes],
    [{ Price: "shop.go:5", "package example.com/shop/cmd/old": "cmd/old/main.go:1" }, []],
  );
});
