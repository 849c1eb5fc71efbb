// In every runner, the project's tests that we run are those that the declared command runs, and a new test still runs.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runDeclared, testsPassed } from "../../scripts/runs/declared.ts";
import { batches } from "../../scripts/runs/run-files.ts";
import { contextOver, follow, runBaseline, runTests } from "../support/context.ts";
import { DIALECTS, needsInstall } from "../support/js-runners.ts";
import { crate, dependsOn, GRADLE, MAVEN, pom } from "../support/other-languages.ts";
import { tempFolder, writeFiles } from "../support/repo.ts";
import { DJANGO, DJANGO_PYTHON, MINITEST } from "../support/stacks.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

/**
 * Each project has the groups `unit` and `live`, each a file with the tests `fast` and `slow`, which write their names
 * to the file in RAN. A command's options are files of its own, and `unknown` where we cannot tell what it selects.
 */
function neverWidens(name, options, { path, code, files = {}, packages, counts = true }, commands) {
  for (const [command, { unknown, ...more } = {}] of commands.map((each) => [each].flat()))
    test(`${name} runs no test that \`${command.replace(TOOLCHAINS, "")}\` leaves out`, options, async () => {
      const [tree, log] = [tempFolder(), join(tempFolder(), "ran")];
      const own = ["unit", "live"].map((group) => path(group, group));
      writeFiles(tree, { ...files, ...more, [own[0]]: code("unit", "unit"), [own[1]]: code("live", "live") });
      if (packages) symlinkSync(join(TOOLCHAINS, "js", packages, "node_modules"), join(tree, "node_modules"));
      const context = contextOver(tree, { env: { RAN: log }, limitMs: 180_000 });
      const declared = { command, cwd: "", outputs: [] };
      const followed = follow(tree, declared, context.env);
      let output = "";
      const ranBy = async (action) => {
        writeFileSync(log, "");
        output = JSON.stringify(await action(), (_, value) => (value instanceof Map ? [...value] : value));
        return [...new Set(readFileSync(log, "utf8").split(" ").filter(Boolean))].sort();
      };

      let passed;
      const selected = await ranBy(async () => {
        const exit = await runDeclared(context, followed);
        passed = testsPassed(followed, exit);
        return exit;
      });
      assert.ok(selected.length > 0 && selected.length < 4, `the command runs ${selected}: ${output}`);
      if (counts) assert.equal(passed, selected.length, output);

      const ours = await ranBy(async () => {
        const all = [];
        for (const batch of batches(followed, own)) all.push(await runTests(context, declared, batch, { isOwn: true }));
        const statuses = all.flatMap(({ outcomes }) => [...outcomes.values()].map(({ status }) => status));
        return { failed: statuses.includes("failed"), passed: statuses.includes("passed"), all };
      });
      assert.deepEqual(ours, unknown ? [] : selected, output);
      assert.match(output, unknown ? /^{"failed":false,"passed":false/ : /^{"failed":false,"passed":true/);

      writeFiles(tree, { [path("unit", "fresh")]: code("unit", "fresh") });
      const fresh = await ranBy(() => runTests(context, declared, [path("unit", "fresh")]));
      // The fallback may run the declared command with it.
      const added = followed.routes.length > 0 ? fresh : fresh.filter((each) => !selected.includes(each));
      assert.deepEqual(added, ["fresh_fast", "fresh_slow"], output);
    });
}

const both = (name, write) => ["fast", "slow"].map((speed) => write(`${name}_${speed}`)).join("\n");
const capital = (name) => name[0].toUpperCase() + name.slice(1);

function javascript(runner, options, commands, more = {}) {
  const { head, tail = "", t = "", commonjs, standalone, equal } = DIALECTS[runner];
  const fs = commonjs
    ? 'const fs = require("node:fs");'
    : 'import fs from "node:fs"; import process from "node:process";';
  const body = (each) => `fs.appendFileSync(process.env.RAN, "${each} "); ${t ? equal(1, 1) : ""}`;
  const project = {
    path: (group, name) => `test/${group}/${name}.test.js`,
    code: (_, name) =>
      `${head}\n${fs}\n${both(name, (each) => `test("${each}", async (${t}) => { ${body(each)} });`)}\n${tail}`,
    files: { "package.json": JSON.stringify({ type: commonjs ? "commonjs" : "module" }) },
    packages: runner !== "node" && !standalone && runner,
  };
  neverWidens(runner, options, { ...project, ...more }, commands);
}

javascript("node", {}, [
  "node --test --test-name-pattern=fast test/unit/*.js",
  "node test/unit/unit.test.js",
  ["node --test $(ls test/unit/*.js)", { unknown: true }],
]);
javascript("vitest", needsInstall("vitest", "vitest"), ["npx vitest run --silent=true unit/un -t fast"]);
javascript("vitest", needsInstall("vitest", "vitest"), ["npx vitest run ./test/unit --exclude 'e2e-*/**'"], {
  path: (group, name) => (group === "unit" ? `test/unit/${name}.test.js` : "e2e-test/unit/unit.test.js"),
});
test(
  "a vitest set-up that throws is a red baseline, unless there is no test yet",
  needsInstall("vitest", "vitest"),
  async () => {
    const tree = tempFolder();
    symlinkSync(join(TOOLCHAINS, "js/vitest/node_modules"), join(tree, "node_modules"));
    const status = async (files) => {
      writeFiles(tree, files);
      return (await runBaseline(contextOver(tree), { command: "npx vitest run", cwd: "", outputs: [] }, [])).status;
    };
    assert.equal(await status({ "package.json": "{}" }), "green");
    const broken = {
      "vitest.config.mjs": 'export default { test: { globalSetup: "./setup.mjs" } };',
      "setup.mjs": 'export default () => { throw new Error("no build"); };',
      "a.test.mjs": 'import { test } from "vitest"; test("a", () => {});',
    };
    assert.equal(await status(broken), "red");
  },
);
javascript("jest", needsInstall("jest", "jest"), [
  "npx jest --silent 'un.t' -t fast",
  ["npx jest", { "jest.config.js": 'module.exports = { testPathIgnorePatterns: ["live"] };' }],
]);
javascript("mocha", needsInstall("mocha", "mocha"), [
  "npx mocha --recursive test/unit -g fast",
  ["npx mocha", { ".mocharc.json": '{ "spec": "test/unit/*.js" }' }],
]);
javascript("tape", needsInstall("tape", "tape"), ["npx tape test/**/*.js"], {
  path: (group, name) => `test/${group === "unit" ? "" : "far/"}${group}/${name}.js`,
});
javascript("tap", needsInstall("tap", "tap"), ["npx tap --disable-coverage --allow-empty-coverage test/unit"]);
javascript("ava", needsInstall("ava", "ava"), [
  ["npx ava -m '*fast'", { "ava.config.js": 'export default { files: ["test/unit/*"] };' }],
]);
javascript("uvu", needsInstall("uvu", "uvu"), ["npx uvu test/unit"]);
javascript("bun", needs("bun"), ["bun test unit -t fast"]);
javascript("deno", needs("deno"), ["deno test -A --no-check test/unit --filter fast"]);

const python = {
  path: (group, name) => `tests/${group}/test_${name}.py`,
  code: (_, name) =>
    `import os, unittest\nclass Case(unittest.TestCase):\n${both(name, (each) => `    def test_${each}(self):\n        with open(os.environ["RAN"], "a") as log: log.write("${each} ")`)}\n`,
  files: { "tests/__init__.py": "", "tests/unit/__init__.py": "", "tests/live/__init__.py": "" },
};
neverWidens("pytest", needs("pytest"), python, [
  "pytest tests/unit/test_unit.py::Case::test_unit_fast",
  ["pytest -q -k fast", { "pytest.ini": "[pytest]\ntestpaths = tests/unit\n" }],
  ["pytest", { "conftest.py": 'collect_ignore = ["tests/live"]\n' }],
]);
neverWidens("unittest", needs("python3"), python, [
  "python3 -m unittest tests.unit.test_unit.Case.test_unit_fast",
  "python3 -m unittest discover -p 'test_u*.py'",
]);
const { "settings.py": settings, "manage.py": manage } = DJANGO.files;
const site = { ...python.files, "settings.py": settings, "manage.py": manage, "store/__init__.py": "" };
neverWidens("Django", needs("django-admin"), { ...python, files: site }, [
  `${DJANGO_PYTHON} manage.py test tests.unit.test_unit.Case.test_unit_fast`,
  `${DJANGO_PYTHON} manage.py test -p 'test_u*.py'`,
]);

const goNote = (text) => `f, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_WRONLY, 0); f.WriteString("${text} ")`;
const goFile = (group, body) => `package ${group}\nimport ("os"; "testing")\n${body}\n`;
const go = {
  path: (group, name) => `${group}/${name}_test.go`,
  code: (group, name) =>
    goFile(
      group,
      both(name, (each) => `func Test_${each}(t *testing.T) { ${goNote(each)} }`),
    ),
  files: { "go.mod": "module example.test/shop\n\ngo 1.21\n" },
};
neverWidens("go test", needs("go"), go, [
  "go test -run fast ./unit/...",
  "GOFLAGS=-run=unit go test -v -skip slow ./...",
  [
    "go test -json ./live",
    { "unit/main_test.go": goFile("unit", `func TestMain(m *testing.M) { ${goNote("main")}; m.Run() }`) },
  ],
]);

const rustNote = (text) =>
  `std::io::Write::write_all(&mut std::fs::File::options().append(true).open(std::env::var("RAN").unwrap()).unwrap(), b"${text} ").unwrap();`;
const rust = {
  path: (group, name) => `${group}/tests/${name}.rs`,
  code: (_, name) => both(name, (each) => `#[test] fn ${each}() { ${rustNote(each)} }`),
  files: {
    "Cargo.toml": '[workspace]\nmembers = ["unit", "live"]\nresolver = "2"\n',
    "unit/Cargo.toml": crate("unit"),
    "live/Cargo.toml": crate("live"),
  },
};
neverWidens("cargo test", needs("cargo"), rust, [
  "cargo test --workspace --exclude live fast",
  "cargo test --test unit",
]);

const javaNote = (text) => `Files.writeString(Path.of(System.getenv("RAN")), "${text} ", StandardOpenOption.APPEND);`;
const java = {
  path: (group, name) => `src/test/java/${group}/${capital(name)}Test.java`,
  code: (group, name) =>
    `package ${group};\nimport java.nio.file.*;\nclass ${capital(name)}Test {\n${both(name, (each) => `@org.junit.jupiter.api.Test void ${each}() throws Exception { ${javaNote(each)} }`)}\n}\n`,
};
const excluding = pom("shop", dependsOn()).replace(
  "3.3.0</version>",
  "$&<configuration><excludes><exclude>live/**</exclude></excludes></configuration>",
);
neverWidens("Maven", needs("mvn"), { ...java, files: { ".mvn/jvm.config": MAVEN.files[".mvn/jvm.config"] } }, [
  ["mvn test", { "pom.xml": excluding }],
  ["mvn test '-Dtest=UnitTest#*fast'", { "pom.xml": pom("shop", dependsOn()) }],
]);
const build = Object.fromEntries(Object.entries(GRADLE.files).filter(([path]) => !path.startsWith("src/")));
neverWidens("Gradle", needs("gradle"), { ...java, files: build, counts: false }, [
  "gradle --no-daemon --no-build-cache test --tests '*UnitTest.*fast'",
]);

const rubyNote = (text) => `File.write(ENV["RAN"], "${text} ", mode: "a")`;
const specs = {
  path: (group, name) => `spec/${group}/${name}_spec.rb`,
  code: (_, name) => `RSpec.describe "it" do\n${both(name, (each) => `it("${each}") { ${rubyNote(each)} }`)}\nend\n`,
};
neverWidens("RSpec", needs("rspec"), specs, [
  "rspec spec/unit/unit_spec.rb:2",
  ["rspec", { ".rspec": "--exclude-pattern spec/live/*_spec.rb" }],
]);
const minitests = {
  path: (group, name) => `test/${group}/${name}_test.rb`,
  code: (_, name) =>
    `require "minitest/autorun"\nclass ${capital(name)}Test < Minitest::Test\n${both(name, (each) => `def test_${each} = ${rubyNote(each)}`)}\nend\n`,
};
neverWidens("minitest", needs("rake"), minitests, [
  "ruby test/unit/unit_test.rb -n /fast/",
  ["rake test", { Rakefile: `# minitest\n${MINITEST.files.Rakefile.replace("**", "unit")}` }],
]);

const phpNote = (text) => `file_put_contents(getenv("RAN"), "${text} ", FILE_APPEND); $this->assertTrue(true);`;
const php = {
  path: (group, name) => `tests/${group}/${capital(name)}Test.php`,
  code: (group, name) =>
    `<?php\nnamespace Tests\\${group};\nclass ${capital(name)}Test extends \\PHPUnit\\Framework\\TestCase {\n${both(name, (each) => `function test_${each}() { ${phpNote(each)} }`)}\n}\n`,
  files: {
    "phpunit.xml": `<phpunit><testsuites>${["unit", "live"].map((group) => `<testsuite name="${group}"><directory>tests/${group}</directory></testsuite>`).join("")}</testsuites></phpunit>`,
  },
};
neverWidens("PHPUnit", needs("phpunit"), php, ["phpunit --testsuite unit --filter fast"]);

const shell = {
  path: (group, name) => `${group}/${name}.sh`,
  code: (_, name) => both(name, (each) => `printf '${each} ' >> "$RAN"`),
  counts: false,
};
neverWidens("an unknown runner", {}, shell, [["dash unit/unit.sh", { unknown: true }]]);
