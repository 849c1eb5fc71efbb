// The brief and a probe, through the real command line.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { agentsMd, fingerprint, Repo, tempFolder, writeFiles } from "./support/repo.ts";

const price = (sign) => `export function price(total) {\n  return total ${sign} 100 ? total - 10 : total;\n}\n`;

test("start prints the brief, and a TypeScript probe finds the changed input without touching the repository", async () => {
  const repo = new Repo({
    "AGENTS.md": agentsMd("node --test"),
    "package.json": '{ "type": "module" }',
    "src/price.js": price(">="),
    "test/price.test.js":
      'import test from "node:test";\nimport { price } from "../src/price.js";\ntest("runs", () => { price(1); });\n',
  }).stage({ "src/price.js": price(">") });
  const before = fingerprint(repo.dir);

  const { code, stdout } = await repo.run(["start", "staged", "--wait"]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /price\(total\) src\/price.js:1-3.*\n +tests: test\/price.test.js/);
  assert.match(stdout, /test\/price_jit.test.js/);

  const review = stdout.match(/\S*jit-review-\w+/)[0];
  const folder = tempFolder();
  writeFiles(folder, {
    "p.ts":
      'import { call } from "./jit-probe.cjs";\nimport { price } from "./src/price.js";\nfor (let n: number = 0; n < 200; n++) call("price", price, n);\n',
  });
  const result = await repo.json(["probe", review, join(folder, "p.ts")]);
  assert.equal(result.differences, 1);
  assert.deepEqual(result.groups[0].examples, [{ label: "price(100)", parent: "90", diff: "100" }]);
  await repo.json(["discard", review]);
  assert.deepEqual(fingerprint(repo.dir), before);
});
