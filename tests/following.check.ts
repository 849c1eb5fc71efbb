// Declared commands as people write them, followed down to the runner without running anything.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { assume } from "../scripts/base/authority.ts";
import { quote } from "../scripts/base/text.ts";
import { sift } from "../scripts/command/arguments.ts";
import { followDeclared, routesFor } from "../scripts/runs/routes.ts";
import { batches, runnerNames as namesIn } from "../scripts/runs/run-files.ts";
import { tempFolder, writeFiles } from "./support/repo.ts";
import { needs, which } from "./support/toolchains.ts";

assume({ write: [], run: ["just-dump"] });

const PATH = dirname(which("just") ?? "/bin/just");
const SEEDED = { seed: 20_240_229, numRuns: 200 };
const scripts = (entries, rest = {}) => JSON.stringify({ scripts: entries, ...rest });
const runnerNames = (tree, command) => namesIn(followDeclared(tree, command, process.env));
const declared = (command) => ({ command, cwd: "", outputs: [] });

function project(files) {
  const tree = tempFolder();
  writeFiles(tree, files);
  return tree;
}

/** The route of a file as `{ run, cwd, builds, env }`, or undefined for the fallback. */
function follow(command, files = {}, file = "test/a.test.js") {
  const tree = project(files);
  const [route] = routesFor(followDeclared(tree, declared(command), { PATH }), file);
  if (!route) return undefined;
  const { prefix, argv, cwd, env } = route.invocation;
  const builds = route.builds.map(({ shell, scope }) => `${relative(tree, scope.cwd)}$ ${shell.trim()}`);
  return { run: [...prefix, ...argv].join(" "), cwd: relative(tree, cwd), builds, env, tree };
}

const PACKAGE = {
  "package.json": scripts({
    lint: "custom-linter .",
    build: "rm -rf dist/* && tsc",
    pretest: "npm run lint && npm run build",
    test: "eslint . && tsc --noEmit && npm run unit -- --bail",
    unit: "cross-env TZ=UTC c8 --reporter text --100 mocha 'test/**/*.js' 2>&1",
    posttest: "codecov",
    loop: "npm run loop",
    "check:lint": "biome check",
    "check:unit": "vitest",
  }),
};

for (const command of ["npm test", "npm t", "npm --silent run test", "pnpm test", "yarn test", "bun run test"]) {
  test(`\`${command}\` keeps the build, the options and the environment, and drops the lint`, () => {
    const { run, builds, env, tree } = follow(command, PACKAGE);
    assert.equal(run, "mocha test/**/*.js --bail");
    assert.deepEqual(builds, ["$ rm -rf dist/*", "$ tsc"]);
    assert.deepEqual([env.TZ, env.npm_lifecycle_event], ["UTC", "unit"]);
    assert.ok(env.PATH.startsWith(join(tree, "node_modules/.bin")));
  });
}

for (const [command, run] of [
  ["npm run check:unit --coverage", "vitest"],
  ["npm run check:unit -- --coverage", "vitest --coverage"],
  ["pnpm check:unit --coverage", "vitest --coverage"],
  ["node --run check:unit -- --coverage", "vitest --coverage"],
  ["run-s check:*", "vitest"],
  ['concurrently "npm:check:*"', "vitest"],
  ["npx --yes vitest@latest run", "vitest run"],
  ["pnpm exec jest -i", "jest -i"],
  ["yarn jest", "jest"],
  ["npm ci && timeout 60 env A=1 nyc -r text ava", "ava"],
  ["dotenv -e .env.test -- jest", "dotenv -e .env.test -- jest"],
  [
    "node --experimental-vm-modules node_modules/jest/bin/jest.js",
    "node --experimental-vm-modules node_modules/jest/bin/jest.js",
  ],
  ["sh -c 'FLAGS=\"-i --ci\"; jest $FLAGS ${MORE:---silent}' || exit 1", "jest -i --ci --silent"],
  ["react-scripts test", "react-scripts test"],
  ["tsx --test", "tsx --test"],
  ["npm run check:unit | tap-spec", "vitest"],
]) {
  test(`\`${command}\` comes down to \`${run}\``, () => {
    const route = follow(command, PACKAGE);
    assert.deepEqual([route?.run, route?.builds], [run, []]);
  });
}

for (const [command, run] of [
  ["uv run --group dev pytest -x", "uv run --no-sync --group dev pytest -x"],
  ["uv sync && uv run -m pytest", "uv run --no-sync python -m pytest"],
  ["poetry run ruff check . && poetry run pytest", "poetry run pytest"],
  ["python -m coverage run --branch -m pytest tests && coverage report", "python -m pytest tests"],
  ["npm test && pytest", "pytest"],
]) {
  test(`\`${command}\` runs a Python test with \`${run}\``, () => {
    const route = follow(command, { "package.json": scripts({ test: "jest" }) }, "tests/test_a.py");
    assert.deepEqual([route?.run, route?.builds], [run, []]);
  });
}

for (const command of [
  "npm run loop",
  "npm run absent",
  "serve & jest",
  "PORT=$(free-port) jest",
  "for a in b; do jest; done",
  "jest '",
]) {
  test(`\`${command}\` is left to the fallback`, () => {
    assert.deepEqual(runnerNames(project(PACKAGE), declared(command)), []);
  });
}

test("activating a virtual environment puts the tree's own first on the path", () => {
  const { env, tree } = follow("source .venv/bin/activate && pytest", {}, "test_a.py");
  assert.equal(env.VIRTUAL_ENV, join(tree, ".venv"));
  assert.ok(env.PATH.startsWith(join(tree, ".venv/bin")));
});

test("a shell script is followed through its folder, its variables and its arguments", () => {
  const script =
    '#!/bin/bash\nset -eu\ncd "$(dirname "$0")/../web"\nset -a; . ./.env; set +a\n./generate\nexec npx jest "$@"\n';
  const { run, cwd, builds, env } = follow("./bin/check.sh --ci", {
    "bin/check.sh": script,
    "web/.env": "MODE=test\n",
  });
  assert.deepEqual([run, cwd, builds, env.MODE], ["jest --ci", "web", ["web$ ./generate"], "test"]);
});

test("a script that Node runs belongs to the framework that it imports", () => {
  const runners = (code) => runnerNames(project({ "check.js": code }), declared("node check.js"));
  assert.deepEqual(runners('import test from "node:test"'), ["node:test"]);
  assert.deepEqual(runners("require('tape')"), ["tape"]);
  assert.deepEqual(runners("require('assert')"), []);
});

test("make is followed through variables, conditions and prerequisites", () => {
  const Makefile = [
    "RUN ?= npx jest\nFLAGS := --ci\nifdef QUIET\nFLAGS += --silent\nelse\nFLAGS += --verbose\nendif\nexport TZ = UTC",
    "test: lint node_modules gen.js lib.o # all\n\t@$(RUN) \\\n\t  ${FLAGS}",
    "lint:\n\tour-linter\nnode_modules:\n\tnpm install\ngen.js: gen.txt\n\tcp $< $@\n",
  ].join("\n");
  const { run, builds, env } = follow("make test QUIET=1", { Makefile, "gen.txt": "" });
  assert.deepEqual([run, env.TZ], ["jest --ci --silent", "UTC"]);
  assert.deepEqual(builds, ["$ cp gen.txt gen.js", "$ make -f Makefile QUIET=1 lib.o"]);
});

test("a make target may call the package script of the same name", () => {
  assert.equal(
    follow("make test", { Makefile: "test:\n\tnpm test", "package.json": scripts({ test: "ava" }) }).run,
    "ava",
  );
});

test("tsc is no build when its projects emit nothing", () => {
  const files = (noEmit) => ({
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./app.json" }] }',
    "app.json": `{ "compilerOptions": {\n  /* Bundler mode */\n  "noEmit": ${noEmit},\n} }`,
  });
  assert.deepEqual(follow("tsc -b && vitest", files(true)).builds, []);
  assert.deepEqual(follow("tsc -b && vitest", files(false)).builds, ["$ tsc -b"]);
});

test("neither a comment nor an inherited setting in tsconfig.json drops the build", () => {
  const builds = (own, base = "{}", flags = "") =>
    follow(`tsc${flags} && vitest`, { "tsconfig.json": `{ "extends": "./base.json", ${own} }`, "base.json": base })
      .builds;
  const silent = '{ "compilerOptions": { "noEmit": true } }';
  assert.deepEqual(builds('"compilerOptions": { /* "noEmit": true, */ "outDir": "out" }'), ["$ tsc"]);
  assert.deepEqual(builds('"compilerOptions": { /* emit: yes */ "noEmit": false }', silent), ["$ tsc"]);
  assert.deepEqual(builds('"include": ["src/**/*"]', '{ "files": [] }'), ["$ tsc"]);
  assert.deepEqual(builds("", silent, " --noEmit false"), ["$ tsc --noEmit false"]);
  assert.deepEqual(builds('/* types: only */ "include": ["src"]', silent), []);
});

test("just is followed through parameters and dependencies", needs("just"), () => {
  const justfile = 'tool := "vitest"\nbuild:\n  tsc\n\ntest *args="run": build\n  @{{tool}} {{ args }}\n';
  const { run, builds } = follow("just test", { justfile });
  assert.deepEqual([run, builds], ["vitest run", ["$ tsc"]]);
});

test("just is followed through imports and a dependency's arguments, and evaluates nothing", needs("just"), () => {
  const { run, builds, tree } = follow("just test", {
    justfile: `
import "build.just"
stamp := \`touch made\`
test: (build "web")
  jest \\
    --ci
`,
    "build.just": `
build project:
  tsc -p {{project}}
`,
  });
  assert.deepEqual([run, builds, existsSync(join(tree, "made"))], ["jest --ci", ["$ tsc -p web"], false]);
});

test("a deno task runs after the tasks that it depends on", () => {
  const config =
    '{\n // tasks\n "tasks": { /* run: both */ "gen": "deno run gen.ts", "test": { "command": "deno test -A", "dependencies": ["gen"] }, }\n}';
  const { run, builds } = follow("deno task test", { "deno.jsonc": config });
  assert.deepEqual([run, builds], ["deno test -A", ["$ deno run gen.ts"]]);
});

test("under Plug'n'Play the runner starts through yarn", () => {
  assert.equal(
    follow("yarn test", { "package.json": scripts({ test: "jest" }), ".pnp.cjs": "" }).run,
    "yarn exec jest",
  );
});

const WORKSPACE = {
  "package.json": scripts({}, { workspaces: ["packages/*"] }),
  "turbo.json": '{ "tasks": { "test": { "dependsOn": ["^build"] } } }',
  "packages/app/package.json": scripts({ test: "vitest run" }, { name: "@x/app", dependencies: { "@x/lib": "*" } }),
  "packages/docs/package.json": scripts({ test: 'echo "no test" && karma start' }, { name: "@x/docs" }),
  "packages/lib/package.json": scripts({ test: "jest", build: "tsc" }, { name: "@x/lib" }),
};
const IN_APP = "packages/app/src/a.test.ts";

for (const command of [
  "npm test --workspaces --if-present",
  "npm test -w packages/app",
  "npm --prefix packages/app test",
  "cd packages/app && npm test",
  "pnpm -r test",
  "pnpm --filter @x/app... run test",
  "pnpm --filter './packages/*' test",
  "yarn workspace @x/app test",
  "yarn workspaces run test",
  "yarn workspaces foreach -A --topological run test",
  "bun run --filter '*' test",
]) {
  test(`\`${command}\` runs a test in the package that holds it`, () => {
    const { run, cwd } = follow(command, WORKSPACE, IN_APP);
    assert.deepEqual([run, cwd], ["vitest run", "packages/app"]);
  });
}

for (const command of [
  "turbo run test",
  "npx turbo test --filter=app",
  "nx run-many -t test",
  "nx test app",
  "lerna run test",
]) {
  test(`\`${command}\` builds a package's dependencies first, past any cache`, () => {
    const { cwd, builds } = follow(command, WORKSPACE, IN_APP);
    assert.deepEqual([cwd, builds], ["packages/app", ["packages/lib$ tsc"]]);
  });
}

test("another package's unknown test command is not taken for a build", () => {
  const files = { ...WORKSPACE, "packages/web/package.json": scripts({ test: "ava" }, { name: "web" }) };
  assert.deepEqual(follow("pnpm -r test", files, "packages/web/a.test.js").builds, []);
});

test("files share a batch when they share a runner and a package", () => {
  const files = [IN_APP, "packages/lib/a.test.js", "a_spec.rb", "packages/app/b.test.ts", "b_spec.rb"];
  assert.deepEqual(batches(followDeclared(project(WORKSPACE), declared("pnpm -r test"), process.env), files), [
    [IN_APP, "packages/app/b.test.ts"],
    ["packages/lib/a.test.js"],
    ["a_spec.rb"],
    ["b_spec.rb"],
  ]);
});

test("of two runners in one folder, the one whose paths hold the file gets it", () => {
  assert.equal(follow("jest unit && mocha 'e2e/**/*.js'", {}, "e2e/deep/a.js").run, "mocha e2e/**/*.js");
});

test("sifting keeps and drops options with their values, and sets paths aside", () => {
  const rules = { valued: ["-c"], lists: ["--roots"], drop: ["--cov*"], dropValued: ["-t"] };
  assert.deepEqual(sift("a -c x --coverage b -t name -t=n --roots r s --ci".split(" "), rules), {
    options: ["-c", "x", "--roots", "r", "s", "--ci"],
    positionals: ["a", "b"],
    words: ["a", "-c", "x", "b", "--roots", "r", "s", "--ci"],
  });
});

test("any quoted arguments reach the runner unchanged through a package script", () => {
  const tree = project({ "package.json": scripts({ test: "jest" }) });
  const property = fc.property(fc.array(fc.string()), (args) => {
    const [route] = followDeclared(tree, declared(`npm test -- ${args.map(quote).join(" ")}`), {}).routes;
    assert.deepEqual(route.invocation.argv, ["jest", ...args]);
  });
  fc.assert(property, SEEDED);
});

const soup = (words) =>
  fc.array(fc.oneof(fc.constantFrom(...words), fc.string()), { maxLength: 14 }).map((each) => each.join(" "));

test("no command text makes following throw", () => {
  const tree = project({ ...WORKSPACE, Makefile: "a: a\n\tmake a", justfile: "a: a\n  just a" });
  const words =
    "npm pnpm yarn npx run exec test -w --filter -- && || | ; ( ) $( ` ' \" cd . source make just turbo nx run-s uv sh -c env A=1 $A deno task node ./package.json/x constructor".split(
      " ",
    );
  fc.assert(
    fc.property(soup(words), (command) => Array.isArray(runnerNames(tree, declared(command)))),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("no Makefile or justfile makes following throw or loop", () => {
  const tree = tempFolder();
  const words = [
    "\n",
    "\n\t",
    "\ntest:",
    "\nA =",
    "$(A)",
    "$(A)$(A)",
    "\nifdef A",
    "\nelse",
    "\nendif",
    "\ninclude Makefile\n",
    "jest",
    "{{",
    "}}",
  ];
  const property = fc.property(soup(words), (text) => {
    writeFiles(tree, { Makefile: text, justfile: text });
    return Array.isArray(runnerNames(tree, declared("make test; just test")));
  });
  fc.assert(property, SEEDED);
});
