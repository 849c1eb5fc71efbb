// The tools that the other checks rely on do their job, and can fail.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import dedent from "dedent";
import { needsPostgres, startPostgres } from "../support/postgres.ts";
import { ROOT, tempFolder, writeFiles } from "../support/repo.ts";

test("the check of the layers names each import that breaks a rule, and no other", () => {
  const cwd = tempFolder();
  writeFiles(join(cwd, "scripts"), {
    "base/up.ts": 'import type { A } from "../model/a.ts";',
    "model/a.ts": 'import type { B } from "./b.ts";',
    "model/b.ts": 'export type { A as B } from "./a.ts";',
    "git/beside.ts": 'export const load = () => import("../formats/down.ts");',
    "formats/down.ts": 'import "../base/up.ts";',
    "languages/list.ts": 'import "./go/go.ts";',
    "languages/go/go.ts": "export {};",
    "runs/run.ts": 'import "../languages/list.ts"; import "../languages/go/go.ts"; import "../stray/a.ts";',
    "stray/a.ts": "export {};",
  });
  const args = ["--config", join(ROOT, ".dependency-cruiser.cjs"), "scripts"];
  const { status, stdout } = spawnSync("bash", [join(ROOT, ".ci/linters"), "depcruise", ...args], {
    cwd,
    encoding: "utf8",
  });
  assert.notEqual(status, 0);
  assert.deepEqual(stdout.match(/[\w-]+: scripts\S+/g).sort(), [
    "every-folder-has-a-row: scripts/runs/run.ts",
    "general-code-names-no-language: scripts/runs/run.ts",
    "imports-point-down: scripts/base/up.ts",
    "imports-point-down: scripts/git/beside.ts",
    "no-cycle: scripts/model/a.ts",
  ]);
});

test("a sample runs as many tests as it is told, others for another seed, and skips the rest by name", () => {
  const cwd = tempFolder();
  writeFiles(cwd, {
    "sweep.mjs": dedent`
      import { sample } from ${JSON.stringify(new URL("../support/sample.ts", import.meta.url))};
      const sampled = sample(2);
      for (const name of "abcdef") sampled(name, () => {});
    `,
  });
  const ran = (variables) => {
    const args = ["--import", "tsx", "--test-reporter=tap", join(cwd, "sweep.mjs")];
    const { stdout } = spawnSync(process.execPath, args, { cwd: ROOT, env: variables, encoding: "utf8" });
    assert.equal(stdout.match(/^ok \d - \w( # SKIP not drawn.*)?$/gm).length, 6);
    return stdout.match(/(?<=^ok \d - )\w$/gm).join("");
  };
  const [one, again, other] = ["1", "1", "2"].map((JIT_REVIEW_SEED) => ran({ JIT_REVIEW_SEED }));
  assert.deepEqual([one.length, other.length, again === one, other === one], [2, 2, true, false]);
  assert.equal(ran({ JIT_REVIEW_SEED: "1", JIT_REVIEW_FULL: "1" }), "abcdef");
});

test("a private PostgreSQL answers until it is stopped", needsPostgres(), async (t) => {
  const { sql, stop } = await startPostgres(t);
  sql("create database shop");
  assert.equal(sql("select current_database()", "shop"), "shop");
  await stop();
  assert.throws(() => sql("select 1"), /refused/);
});
