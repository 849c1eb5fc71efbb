// A line that ran in a process that a test started is never reported as missed.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contextOver, runTests } from "../support/context.ts";
import { DIALECTS, needsInstall } from "../support/js-runners.ts";
import { tempFolder, writeFiles } from "../support/repo.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

async function missedLines(command, source, [path, code], packages) {
  const tree = tempFolder();
  writeFiles(tree, { "package.json": "{}", [source[0]]: source[1], [path]: code });
  if (packages) symlinkSync(join(TOOLCHAINS, "js", packages, "node_modules"), join(tree, "node_modules"));
  const run = await runTests(contextOver(tree), { command, cwd: "" }, [path], { cover: [source[0]] });
  assert.equal(run.outcomes.get(path).status, "passed", run.exit.output);
  return run.coverage?.[source[0]]?.missed;
}

const CLI = ["cli.js", 'if (process.argv[2]) {\n  process.kill(process.pid, "SIGKILL");\n}\nconsole.log(1);\n'];

for (const runner of ["node", "mocha", "jest", "vitest"])
  test(
    `${runner} measures a subprocess, unless it was killed`,
    runner === "node" ? {} : needsInstall(runner, runner),
    async () => {
      const { head, commonjs } = DIALECTS[runner];
      const load = commonjs
        ? 'const { spawnSync } = require("child_process");'
        : 'import { spawnSync } from "child_process";';
      const missed = (args) => {
        const code = `${head}\n${load}\ntest("runs", () => { spawnSync("node", ${JSON.stringify(args)}); });`;
        const file = [`a.test.${commonjs ? "js" : "mjs"}`, code];
        return runner === "node"
          ? missedLines("node --test", CLI, file)
          : missedLines(`npx ${runner}`, CLI, file, runner);
      };
      assert.deepEqual(await missed(["cli.js"]), [2]);
      assert.equal(await missed(["cli.js", "kill"]), undefined);
    },
  );

test(
  "pytest measures a subprocess, also a killed one, unless it started without our hook",
  needs("pytest"),
  async () => {
    const cli = ["cli.py", "import os, sys\nif sys.argv[1:]:\n    os.kill(os.getpid(), 9)\nprint(1)\n"];
    const missed = (args) =>
      missedLines("pytest", cli, [
        "test_a.py",
        `import subprocess, sys\ndef test_runs():\n    subprocess.run(${args})\n`,
      ]);
    assert.deepEqual(await missed('[sys.executable, "cli.py"]'), [3]);
    assert.deepEqual(await missed('[sys.executable, "cli.py", "kill"]'), [4]);
    assert.equal(await missed('[sys.executable, "cli.py"], env={}'), undefined);
  },
);
