// Whole reviews of JavaScript projects whose commands, builds or settings could hide a regression.

import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { contextOver, runBaseline, runTests } from "../support/context.ts";
import { fixtureFor, install, needsInstall } from "../support/js-runners.ts";
import { agentsMd, fingerprint, planOf, Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

const oneReview = sample(1);
const someDetails = sample(2);

const json = JSON.stringify;
const price = (comparison) =>
  `export const price = (n: number) => (n ${comparison} 100 ? n - 10 : n);\nexport const twice = (n: number) => n * 2;\n`;
const checks = (from, call, expected) =>
  `import assert from "node:assert/strict";\nimport test from "node:test";\nimport * as shop from "${from}";\ntest("t", () => assert.equal(shop.${call}, ${expected}));\n`;
const tsconfig = json({
  compilerOptions: {
    module: "nodenext",
    rootDir: "src",
    outDir: "dist",
    incremental: true,
    noCheck: true,
    types: [],
    lib: ["es5"],
  },
});

/** Changes `source`, and requires a catch, a killed mutant and an untouched repository. */
async function review(repo, source, path, from) {
  repo.stage({ [source]: price(">") });
  const before = fingerprint(repo.dir);
  const mutant = { file: source, find: "n * 2", replace: "n * 3" };
  const plan = planOf(`${source}:1`, [
    { name: "catches", path: path("catches"), code: checks(from, "price(100)", 90) },
    { name: "hardens", path: path("hardens"), code: checks(from, "twice(2)", 4), mutant },
  ]);
  const { verdicts, tests } = await repo.verify(await repo.start("staged"), plan);
  assert.deepEqual(verdicts, { catches: "catching", hardens: "hardening" }, json(tests));
  assert.deepEqual(fingerprint(repo.dir), before);
}

const hasTypeScript = needsInstall("typescript", "tsc");

for (const [manager, command, range, setUp] of [
  ["npm", "npm test --workspaces --if-present", "*", "npm install --offline --no-audit && npm run build -w lib"],
  ["pnpm", "pnpm -r test", "workspace:*", "pnpm install --offline && pnpm -r build"],
  ["yarn", "yarn workspace app test", "*", "yarn install --offline && yarn workspace lib build"],
]) {
  oneReview(
    `in a workspace of ${manager}, an imported package is rebuilt for each side and mutant`,
    {
      ...needs(manager),
      ...hasTypeScript,
    },
    async () => {
      const repo = new Repo({
        "AGENTS.md": agentsMd(command),
        ".gitignore": "node_modules\ndist\n*.tsbuildinfo\n",
        "package.json": json({ private: true, workspaces: ["packages/*"] }),
        ...(manager === "pnpm" && { "pnpm-workspace.yaml": "packages: ['packages/*']\n" }),
        "packages/lib/package.json": json({
          name: "lib",
          version: "1.0.0",
          type: "module",
          main: "dist/index.js",
          scripts: { build: "tsc -b" },
        }),
        "packages/lib/tsconfig.json": tsconfig,
        "packages/lib/src/index.ts": price(">="),
        "packages/app/package.json": json({
          name: "app",
          version: "1.0.0",
          type: "module",
          dependencies: { lib: range },
          scripts: { test: "node --test" },
        }),
        "packages/app/own.test.js": checks("lib", "price(1)", 1),
      });
      repo.env.PATH = [join(TOOLCHAINS, "js/typescript/node_modules/.bin"), repo.env.PATH].join(delimiter);
      repo.sh(setUp);
      await review(repo.commit(), "packages/lib/src/index.ts", (name) => `packages/app/${name}.test.js`, "lib");
    },
  );
}

for (const [title, script, from] of [
  ["tests that tsc compiles run from the build", "tsc && node --test dist/*.test.js", "./shop.js"],
  ["tests run through tsx", "tsx --test src/*.test.ts", "./shop.ts"],
]) {
  oneReview(title, hasTypeScript, async () => {
    const repo = new Repo({
      "AGENTS.md": agentsMd("make test"),
      Makefile: "test:\n\tnpm test\n",
      ".gitignore": "node_modules\ndist\n*.tsbuildinfo\n",
      "package.json": json({ type: "module", scripts: { test: script } }),
      "tsconfig.json": tsconfig,
      "src/shop.ts": price(">="),
      "src/own.test.ts": checks(from, "price(1)", 1),
    });
    install(repo, "typescript");
    repo.sh("make test");
    await review(repo, "src/shop.ts", (name) => `src/${name}.test.ts`, from);
  });
}

someDetails(
  "under Yarn's Plug'n'Play a workspace package resolves inside the tree",
  needsInstall("yarn-berry", "yarn"),
  async () => {
    const plain = (comparison) => price(comparison).replaceAll(": number", "");
    const repo = new Repo({
      "package.json": json({
        private: true,
        workspaces: ["lib"],
        dependencies: { lib: "workspace:*" },
        scripts: { test: "node --test" },
      }),
      ".yarnrc.yml": "enableTelemetry: false\nenableImmutableInstalls: false\nenableNetwork: false\n",
      "lib/package.json": json({ name: "lib", type: "module", main: "index.js" }),
      "lib/index.js": plain(">"),
      "a.test.mjs": checks("lib", "price(100)", 90),
    });
    repo.env.PATH = [join(TOOLCHAINS, "js/yarn-berry/node_modules/.bin"), repo.env.PATH].join(delimiter);
    repo.sh("yarn install");
    const context = contextOver(repo.dir, { env: { PATH: repo.env.PATH } });
    const { outcomes } = await runTests(context, { command: "yarn test", cwd: "", outputs: [] }, ["a.test.mjs"]);
    assert.match(outcomes.get("a.test.mjs").failure.message, /expected 90, actual 100/);
  },
);

/** Reviews a runner's fixture under `--no-mutants`. Each test is given by its name and its code. */
async function quickReview(runner, testsOf) {
  const fixture = fixtureFor(runner);
  const repo = new Repo({ "AGENTS.md": agentsMd(fixture.command), ...fixture.files });
  fixture.prepare(repo);
  const review = await repo.stage({ [fixture.source]: fixture.changed }).start("--timeout", "120");
  const risks = Object.entries(testsOf(fixture, repo)).map(([name, code]) => ({
    name,
    code,
    path: fixture.path(name),
  }));
  const { verdicts } = await repo.verify(review, planOf(`${fixture.source}:1`, risks), { args: ["--no-mutants"] });
  return { verdicts, report: await repo.json(["report", review]) };
}

oneReview(
  "jest's measuring fails no test, and hides no failure that comes only once",
  needsInstall("jest", "jest"),
  async () => {
    const { verdicts, report } = await quickReview("jest", (fixture, repo) => ({
      source: 'test("a", () => expect(eval(`(${require("../src/shop.js").twice})`)(2)).toBe(4));',
      flips: fixture.flaky("flips", join(repo.tmp, "counter")),
    }));
    assert.deepEqual(verdicts, { source: "passing", flips: "flaky" });
    assert.match(json(report.unreached), /src\/shop\.js/);
  },
);

oneReview(
  "under vitest, a test that mocks the changed file or never loads it proves nothing",
  needsInstall("vitest", "vitest"),
  async () => {
    const head = 'import { expect, test, vi } from "vitest";\n';
    const { verdicts } = await quickReview("vitest", (fixture) => ({
      reaches: fixture.equals("reaches", "twice", 1, 2),
      mocks: `${head}import { twice } from "../src/shop.js";\nvi.mock("../src/shop.js", () => ({ twice: () => 2 }));\ntest("a", () => expect(twice(1)).toBe(2));`,
      realm: `${head}import fs from "node:fs";\ntest("a", () => expect(fs.readdirSync(".") instanceof Array).toBe(true));`,
    }));
    assert.deepEqual(verdicts, { reaches: "passing", mocks: "inconclusive", realm: "inconclusive" });
  },
);

/** A runner's fixture as a plain folder, with another test script and more files. */
function folderFor(runner, script, files = {}) {
  const fixture = fixtureFor(runner);
  const manifest = { ...JSON.parse(fixture.files["package.json"]), scripts: { test: script } };
  const repo = new Repo().write({ ...fixture.files, "package.json": json(manifest), ...files });
  fixture.prepare(repo);
  const [context, declared] = [contextOver(repo.dir), { command: "npm test", cwd: "", outputs: [] }];
  const outcome = async (path, code) => {
    repo.write({ [path]: code });
    return (await runTests(context, declared, [path])).outcomes.get(path);
  };
  return { fixture, repo, outcome, baseline: () => runBaseline(context, declared, ["src/shop.js"]) };
}

for (const [runner, script, files] of [
  ["jest", "jest --watchAll", { "jest.config.json": json({ testMatch: ["**/test/*.js"] }) }],
  ["vitest", "vitest --watch", { "vitest.config.js": 'export default { test: { include: ["test/*.js"] } };' }],
]) {
  const options = needsInstall(runner, runner);
  someDetails(
    `${runner} in watch mode ends, gives coverage, and says when it does not collect a file`,
    options,
    async () => {
      const { fixture, baseline, outcome } = folderFor(runner, script, files);
      const { status, coverage } = await baseline();
      assert.equal(status, "green");
      assert.ok(coverage["src/shop.js"].hit.includes(2) && coverage["src/shop.js"].missed.includes(5), json(coverage));
      assert.match((await outcome("src/stray.js", fixture.equals("a", "twice", 1, 2))).reason, /did not collect/);
    },
  );

  someDetails(`${runner} counts an expected failure as skipped`, options, async () => {
    const [head, verb] = runner === "jest" ? ["", "failing"] : ['import { test } from "vitest";', "fails"];
    const code = `${head} test.${verb}("a", () => { throw new Error("known"); });`;
    assert.equal((await folderFor(runner, runner).outcome("test/a.test.js", code)).status, "skipped");
  });
}

for (const [runner, script, files] of [
  [
    "jest",
    "jest",
    { "jest.config.json": json({ collectCoverage: true, coverageThreshold: { global: { lines: 100 } } }) },
  ],
  ["vitest", "vitest run --coverage --coverage.thresholds.100", {}],
  ["mocha", "c8 --check-coverage --100 mocha", {}],
  ["bun", "bun test", { "bunfig.toml": "[test]\ncoverage = true\ncoverageThreshold = 1.0\n" }],
]) {
  someDetails(
    `a coverage threshold does not fail a test under ${runner}`,
    runner === "bun" ? needs("bun") : needsInstall(runner, runner),
    async () => {
      const { fixture, outcome } = folderFor(runner, script, files);
      assert.equal((await outcome("test/a.test.js", fixture.equals("a", "twice", 1, 2))).status, "passed");
    },
  );
}

test(
  "mocha loads the set-up file among its configured specs, and none of the project's tests",
  needsInstall("mocha", "mocha"),
  async () => {
    const files = { "test/setup.js": "globalThis.ready = true;", "test/own.test.js": 'throw new Error("loaded");' };
    const code = 'it("a", () => { if (!globalThis.ready) throw new Error("not set up"); });';
    assert.equal((await folderFor("mocha", "mocha", files).outcome("test/é (a).test.js", code)).status, "passed");
  },
);

test("a mocha hook that fails in one file gives its neighbour no outcome", needsInstall("mocha", "mocha"), async () => {
  const { repo } = folderFor("mocha", "mocha", {
    "test/a.js": 'before(() => { throw new Error("hook"); }); it("a", () => {});',
    "test/b.js": 'it("b", () => {});',
  });
  const { outcomes } = await runTests(contextOver(repo.dir), { command: "npm test", cwd: "", outputs: [] }, [
    "test/a.js",
    "test/b.js",
  ]);
  assert.equal(outcomes.has("test/b.js"), false);
});

someDetails("a test that passes ava's own time limit is a timeout", needsInstall("ava", "ava"), async () => {
  const code = 'import test from "ava"; test("a", () => { for (;;); });';
  assert.equal((await folderFor("ava", "ava --timeout 5s").outcome("test/a.test.js", code)).failure.kind, "timeout");
});

someDetails("a test that passes tap's own time limit is a timeout", needsInstall("tap", "tap"), async () => {
  const code = 'import { test } from "tap"; test("a", () => { for (;;); });';
  assert.equal((await folderFor("tap", "tap --timeout=5").outcome("test/a.test.js", code)).failure.kind, "timeout");
});

test("tsx's source maps give coverage of the TypeScript lines", hasTypeScript, async () => {
  const repo = new Repo().write({
    "package.json": json({ type: "module" }),
    "shop.ts": "type N = number;\nexport function price(n: N) {\n  if (n > 1) {\n    return 0;\n  }\n  return n;\n}\n",
    "a.test.ts": checks("./shop.ts", "price(1)", 1),
  });
  install(repo, "typescript");
  const declared = { command: "node --import tsx --test a.test.ts", cwd: "", outputs: [] };
  const { coverage } = await runBaseline(contextOver(repo.dir), declared, ["shop.ts"]);
  assert.deepEqual(coverage, { "shop.ts": { hit: [2, 3, 6], missed: [4] } });
});

someDetails("vitest's thresholds fail no run for our measuring", needsInstall("vitest", "vitest"), async () => {
  const { baseline } = folderFor("vitest", "vitest run", {
    "vitest.config.js": `export default ${json({ test: { coverage: { thresholds: { 100: true, "src/*": { lines: 100 } } } } })};`,
  });
  const { status, notes, coverage } = await baseline();
  assert.deepEqual([status, notes], ["green", []]);
  assert.ok(coverage["src/shop.js"].missed.length > 0);
});

someDetails("mocha reports under the esm loader", needsInstall("mocha-with-esm", "mocha"), async () => {
  const repo = new Repo().write({
    "a.js": 'import assert from "assert";\nit("a", () => assert.strictEqual(100, 90));',
  });
  install(repo, "mocha-with-esm");
  const declared = { command: "npx mocha --require esm", cwd: "", outputs: [] };
  const { outcomes } = await runTests(contextOver(repo.dir), declared, ["a.js"]);
  assert.match(outcomes.get("a.js").failure.message, /expected 90, actual 100/);
});
