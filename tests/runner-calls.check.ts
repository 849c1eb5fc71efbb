// The baseline, builds, node:test and the fallback, with real processes on a plain folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contextOver, runBaseline, runTests } from "./support/context.ts";
import { tempFolder, writeFiles } from "./support/repo.ts";

const nodeTest = (body, options = "{}") => `require("node:test")("a test", ${options}, () => { ${body} });\n`;

function project(command, files, { outputs = [], ...options } = {}) {
  const tree = tempFolder();
  writeFiles(tree, files);
  const context = contextOver(tree, options);
  const declared = { command, cwd: "", outputs };
  const run = async (paths, more = {}) => runTests(context, { ...declared, ...more }, paths);
  return {
    tree,
    run,
    baseline: (cover = []) => runBaseline(context, declared, cover),
    outcome: async (path, more = {}) => (await run([path], more)).outcomes.get(path),
  };
}

test("a green baseline runs once, with coverage, even when this process is itself a node:test child", async () => {
  const { baseline, tree } = project("node --test", {
    "lib.js": "exports.f = (n) => {\n  if (n) {\n    return 1;\n  }\n  return 0;\n};\n",
    "a.test.js": nodeTest('require("./lib").f(0); require("fs").appendFileSync("runs", "x");'),
  });
  const { status, coverage } = await baseline(["lib.js"]);
  assert.deepEqual([status, readFileSync(join(tree, "runs"), "utf8")], ["green", "x"]);
  assert.deepEqual(coverage, { "lib.js": { hit: [1, 2, 5], missed: [3] } });
});

const failsOnce = nodeTest(
  'require("fs").writeFileSync("seen", "", { flag: "a" }); require("fs").appendFileSync("seen", "x"); if (require("fs").statSync("seen").size < 2) throw 1;',
);

test("a baseline failure is retried, and a pass then is green with a note", async () => {
  const { baseline, tree } = project("node --test", {
    "a.test.js": nodeTest('require("fs").appendFileSync("runs", "x");'),
    "b.test.js": failsOnce,
  });
  const { status, notes } = await baseline();
  assert.deepEqual([status, readFileSync(join(tree, "runs"), "utf8")], ["green", "xx"]);
  assert.match(notes[0], /passed on a retry: a test/);
});

test("a pass on the retry does not vouch for the steps that the failure kept from running", async () => {
  for (const [exit, expected] of [
    [1, "red"],
    [0, "green"],
  ]) {
    const files = { "b.test.js": failsOnce, "after.js": `process.exit(${exit});` };
    assert.equal((await project("node --test && node after.js", files).baseline()).status, expected);
  }
});

test("a red baseline names its failing tests", async () => {
  const { status, failures } = await project("node --test", { "a.test.js": nodeTest("throw 1;") }).baseline();
  assert.deepEqual([status, failures], ["red", ["a test"]]);
});

test("a baseline is missing without its program, red when it hangs, and green when there are no tests", async () => {
  assert.equal((await project("no-such-runner", {}).baseline()).status, "missing");
  assert.deepEqual((await project("sleep 9", {}, { limitMs: 100 }).baseline()).failures, ["timed out after 0 s"]);
  assert.equal((await project("node --test test/*.js", {}).baseline()).status, "green");
});

test("a baseline counts the tests that passed, and is red when the project has tests and none ran", async () => {
  const skipped = { "a.test.js": nodeTest("", "{ skip: true }") };
  const some = await project("node --test", { ...skipped, "b.test.js": nodeTest("") }).baseline();
  assert.deepEqual([some.status, some.passed], ["green", 1]);
  for (const command of ["node --test", "node --test tset/*.js"])
    assert.equal((await project(command, skipped).baseline()).status, "red", command);
});

test("the baseline leaves out an install step and a watch flag", async () => {
  const { status, notes } = await project("npm ci && node --test --watch", { "a.test.js": nodeTest("") }).baseline();
  assert.equal(status, "green");
  assert.match(notes[0], /install step was left out/);
});

test("an ignored output that the tests need is rebuilt, and again before each run", async () => {
  const { baseline, outcome, tree } = project(
    "node --test",
    {
      "package.json": '{ "scripts": { "build": "mkdir -p dist && cp src.js dist/" } }',
      "src.js": "",
      "a.test.js": nodeTest('require("./dist/src");'),
    },
    { outputs: ["dist"] },
  );
  const { status, builds } = await baseline();
  assert.deepEqual([status, builds], ["green", [{ shell: "npm run build", cwd: "" }]]);
  writeFiles(tree, { "src.js": 'throw new Error("edited");' });
  assert.match((await outcome("a.test.js", { builds })).failure.message, /edited/);
});

test("an output that only a dropped step makes gets a build, so that both sides have it", async () => {
  const scripts = { typecheck: "mkdir -p dist", build: "mkdir -p dist" };
  const files = { "package.json": JSON.stringify({ scripts }) };
  const { builds } = await project("npm run typecheck && node --test", files, { outputs: ["dist"] }).baseline();
  assert.deepEqual(builds, [{ shell: "npm run build", cwd: "" }]);
});

test("node:test keeps its results under --test-force-exit", async () => {
  const files = { "a.js": nodeTest("setInterval(() => {}, 99);"), "b.js": nodeTest('require("assert").equal(1, 2);') };
  const { outcomes } = await project("node --test --test-force-exit", files).run(["a.js", "b.js"]);
  assert.deepEqual([outcomes.get("a.js").status, outcomes.get("b.js").failure.kind], ["passed", "assertion"]);
});

test("a failing build is blamed on the test that it names, or else on all", async () => {
  const kinds = async (said) => {
    const { outcomes } = await project(`sh build.sh && node --test`, { "build.sh": `echo "${said}"; exit 2` }).run([
      "a.js",
      "b.js",
    ]);
    return [...outcomes].map(([file, { failure }]) => `${file} ${failure.kind}`);
  };
  assert.deepEqual(await kinds("error in b.js"), ["b.js load"]);
  assert.deepEqual(await kinds("error in lib.js"), ["a.js load", "b.js load"]);
});

test("a TypeScript test runs as its compiled copy when the runner is pointed at the build", async () => {
  const { outcome } = project("mkdir -p out && cp src/a.test.ts out/a.test.js && node --test out/", {
    "src/a.test.ts": nodeTest('require("assert").match(__filename, /out.a.test.js$/);'),
  });
  assert.equal((await outcome("src/a.test.ts")).status, "passed");
});

test("node:test counts no todo, empty suite or early exit as a pass, and keeps results from before a hang", async () => {
  const files = {
    "todo.js": nodeTest("throw 1;", "{ todo: true }"),
    "suite.js": 'require("node:test").describe("empty", () => {});',
    "exits.js": `${nodeTest("")} require("node:test")("b", async () => { await new Promise((r) => setTimeout(r, 50)); process.exit(0); });`,
    "passes.js": nodeTest(""),
    "hangs.js": nodeTest("for (;;);"),
  };
  const { outcomes } = await project("node --test", files, { limitMs: 4000 }).run(Object.keys(files));
  assert.deepEqual(
    [...outcomes.values()].map(({ status }) => status),
    ["skipped", "absent", "failed", "passed", "failed"],
  );
});

const LOOP = { "all.sh": 'for each in checks/*.sh; do sh "$each" || exit 1; done', "checks/own.sh": "true" };

test("the fallback passes a test that the whole command is proven to pick up, and says that it was used", async () => {
  const { run, tree } = project("sh all.sh", { ...LOOP, "checks/new.sh": "true" });
  const { outcomes, notes } = await run(["checks/new.sh"]);
  assert.equal(outcomes.get("checks/new.sh").status, "passed");
  assert.match(notes[0], /judged by exit code/);
  assert.equal(readFileSync(join(tree, "checks/new.sh"), "utf8"), "true");
});

test("the fallback fails a test only when the command passes without it", async () => {
  const failing = { ...LOOP, "checks/new.sh": 'echo "expected 1, got 2"; exit 1' };
  const { failure } = await project("sh all.sh", failing).outcome("checks/new.sh");
  assert.deepEqual([failure.kind, failure.message], ["assertion", "expected 1, got 2"]);
  const ownFails = { ...LOOP, "checks/own.sh": "false", "checks/new.sh": "true" };
  assert.equal((await project("sh all.sh", ownFails).outcome("checks/new.sh")).status, "absent");
});

test("the fallback gives no pass to a test that the command never reads", async () => {
  const { status, reason } = await project("sh all.sh", { ...LOOP, "other/new.sh": "true" }).outcome("other/new.sh");
  assert.equal(status, "absent");
  assert.match(reason, /still passes when other\/new.sh is broken/);
});

test("the fallback runs a test in the place of the script that the command names", async () => {
  const { outcome } = project("node own.js", { "own.js": "throw 1;", "new.js": "1;" });
  assert.equal((await outcome("new.js")).status, "passed");
});
