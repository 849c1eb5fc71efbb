// One small project for each JavaScript runner, with the declared command as awkward as people write it.

import { join } from "node:path";
import { needs, TOOLCHAINS } from "./toolchains.ts";

const ASSERT = 'import assert from "node:assert/strict";';
const expects = (actual, expected) => `expect(${actual}).toBe(${expected});`;

/** `head` opens a test file. `t` is the test function's parameter, where the runner passes one. */
export const DIALECTS = {
  node: {
    script: "node --test --test-name-pattern=own test/*.test.js",
    head: `${ASSERT} import test from "node:test";`,
  },
  vitest: {
    script: "vitest --bail 1 --retry 2 -t own",
    head: 'import { expect, test } from "vitest";',
    equal: expects,
  },
  jest: { script: "jest --bail -t own --coverage", head: "", equal: expects, commonjs: true },
  mocha: {
    script: "mocha",
    head: `${ASSERT} const test = it;`,
    files: { ".mocharc.json": '{ "spec": "test/*.js", "bail": true, "grep": "own", "retries": 2 }' },
  },
  tape: {
    script: "tape 'test/*.js' | cat",
    head: 'import test from "tape";',
    t: "t",
    equal: (a, b) => `t.equal(${a}, ${b}); t.end();`,
    skip: 'test("skips", (t) => { t.skip("not now"); t.end(); });',
  },
  tap: {
    script: "tap --bail --allow-incomplete-coverage",
    head: 'import { test } from "tap";',
    t: "t",
    equal: (a, b) => `t.equal(${a}, ${b});`,
    skip: 'test("skips", { skip: true }, async () => {});',
    timeoutSeconds: 20,
  },
  ava: { script: "ava --fail-fast", head: 'import test from "ava";', t: "t", equal: (a, b) => `t.is(${a}, ${b});` },
  uvu: {
    script: "uvu test '\\.test\\.js$' --bail",
    head: 'import { test } from "uvu"; import * as assert from "uvu/assert";',
    equal: (a, b) => `assert.is(${a}, ${b});`,
    skip: 'test.skip("skips", () => {}); test.run();',
    tail: "test.run();\n",
  },
  deno: {
    command: "deno task test",
    files: { "deno.json": '{ "tasks": { "test": "deno test -A --no-check --fail-fast --filter own" } }' },
    head: `${ASSERT} const { test } = Deno;`,
    skip: 'test.ignore("skips", () => {});',
    standalone: true,
  },
  bun: {
    command: "bun test --bail",
    head: 'import { expect, test } from "bun:test";',
    equal: expects,
    standalone: true,
  },
};

const FILTERED = {
  node: "npm test",
  vitest: "npm test",
  jest: "npm test",
  mocha: "npm test",
  tap: "npm test -- --grep /slow/ --invert --allow-empty-coverage",
  ava: "npm test -- --match 'own*'",
  deno: "deno task test",
  bun: "bun test -t own",
};

/** What `needs` says of a folder that .ci/toolchains-js fills. */
export const needsInstall = (folder, program) => needs(`../js/${folder}/node_modules/.bin/${program}`);

export const install = (repo, folder) => repo.sh(`cp -R "${join(TOOLCHAINS, "js", folder, "node_modules")}" .`);

/** The conformance fixture of a runner. `folder` names the installed copy to use. */
export function fixtureFor(runner, folder = runner) {
  const dialect = DIALECTS[runner];
  const { head, tail = "", t = "", commonjs, equal = (a, b) => `assert.equal(${a}, ${b});` } = dialect;
  const load = (what, from) =>
    commonjs ? `const ${what} = require("${from}");` : `import * as ${what} from "${from}";`;
  const file = (name, body) =>
    `${head}\n${load("fs", "node:fs")}\n${load("shop", "../src/shop.js")}\ntest("${name}", async (${t}) => { ${body} });\n${tail}`;
  const source = (functions) =>
    Object.entries({ ...functions, twice: "return n * 2;" })
      .map(([name, body]) => `${commonjs ? "exports." : "export const "}${name} = (n) => {\n  ${body}\n};\n`)
      .join("");
  return {
    name: folder,
    command: dialect.command ?? "npm test",
    filtered: FILTERED[runner],
    files: {
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ type: commonjs ? "commonjs" : "module", scripts: { test: dialect.script } }),
      "src/shop.js": source({
        price: "return n >= 100 ? n - 10 : n;",
        label: "return n;",
        quit: "return n;",
        spin: "return n;",
      }),
      "test/own.test.js": file("own", equal("shop.price(1)", 1)),
      ...dialect.files,
    },
    source: "src/shop.js",
    changed: source({
      price: "return n > 100 ? n - 10 : n;",
      label: "return n.missing.length;",
      quit: runner === "deno" ? "Deno.exit(n);" : "process.exit(n);",
      spin: "for (;;) n++;",
    }),
    path: (name) => `test/${name}.test.js`,
    equals: (name, fn, argument, expected) => file(name, equal(`shop.${fn}(${argument})`, expected)),
    skipped: () => `${head}\n${dialect.skip ?? 'test.skip("skips", () => {});'}\n`,
    empty: () => `${head}\n// No test.\n`,
    flaky: (name, counter) =>
      file(
        name,
        `let odd = 0; if (shop.price(100) !== 90) { fs.appendFileSync("${counter}", "x"); odd = fs.statSync("${counter}").size % 2; } ${equal("odd", 0)}`,
      ),
    prepare: (repo) => runner === "node" || dialect.standalone || install(repo, folder),
    timeoutSeconds: dialect.timeoutSeconds,
  };
}
