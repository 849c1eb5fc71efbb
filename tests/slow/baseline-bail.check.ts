// A flaky failure that stops the suite early must not hide a red test behind it.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { contextOver, runBaseline } from "../support/context.ts";
import { DIALECTS, install, needsInstall } from "../support/js-runners.ts";
import { Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const oneRunner = sample(1);

/** Whichever file runs first fails once. The other counts its runs, and fails for as long as the file `red` exists. */
const javascript = (name, { head, commonjs }) => `${head}
${commonjs ? 'const fs = require("node:fs");' : 'import fs from "node:fs";'}
test("${name}", () => {
  if (!fs.existsSync("first")) { fs.writeFileSync("first", "${name}"); throw new Error("flaky"); }
  if (fs.readFileSync("first", "utf8") === "${name}") return;
  fs.appendFileSync("runs", "x");
  if (fs.existsSync("red")) throw new Error("red");
});
`;
const python = (name) => `from pathlib import Path
def test_${name}():
    if not Path("first").exists():
        Path("first").write_text("${name}")
        assert False
    if Path("first").read_text() != "${name}":
        with open("runs", "a") as runs:
            runs.write("x")
        assert not Path("red").exists()
`;

/** `files` stop the suite at its first failure, or let it go on. `runs` is how often the other test runs when it goes on. */
const RUNNERS = {
  mocha: { command: "npx mocha", files: (bail) => ({ ".mocharc.json": JSON.stringify({ bail }) }), runs: 2 },
  jest: { command: "npx jest -i", files: (bail) => ({ "jest.config.json": JSON.stringify({ bail }) }) },
  vitest: {
    command: "npx vitest run",
    files: (bail) => ({ "vitest.config.js": `export default { test: { bail: ${+bail}, fileParallelism: false } };` }),
  },
  deno: {
    command: "deno task test",
    files: (bail) => ({
      "deno.json": JSON.stringify({ tasks: { test: `deno test -A --no-check${bail ? " --fail-fast" : ""}` } }),
    }),
  },
  pytest: { command: "pytest", files: (bail) => ({ "pytest.ini": `[pytest]\naddopts = ${bail ? "-x" : ""}\n` }) },
};

for (const [runner, { command, files, runs = 1 }] of Object.entries(RUNNERS)) {
  const dialect = DIALECTS[runner];
  const isInstalled = dialect && !dialect.standalone;
  const options = isInstalled ? needsInstall(runner, runner) : needs(runner);
  oneRunner(`under ${runner}, a retry of the failures alone is enough only when the rest ran`, options, async () => {
    const repo = new Repo().write({
      "package.json": JSON.stringify({ type: dialect?.commonjs ? "commonjs" : "module" }),
    });
    for (const name of ["a", "b"]) {
      repo.write(
        dialect ? { [`test/${name}.test.js`]: javascript(name, dialect) } : { [`test_${name}.py`]: python(name) },
      );
    }
    if (isInstalled) install(repo, runner);
    const baseline = async (written) => {
      for (const name of ["first", "red"]) rmSync(join(repo.dir, name), { force: true });
      repo.write({ runs: "", ...written });
      return (await runBaseline(contextOver(repo.dir), { command, cwd: "", outputs: [] }, [])).status;
    };
    assert.equal(await baseline({ ...files(true), red: "" }), "red");
    assert.equal(await baseline(files(true)), "green");
    assert.equal(await baseline(files(false)), "green");
    assert.equal(readFileSync(join(repo.dir, "runs"), "utf8").length, runs);
  });
}
