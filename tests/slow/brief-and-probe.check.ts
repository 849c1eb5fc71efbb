// The brief and a probe, through the real command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { agentsMd, fingerprint, Repo, tempFolder, writeFiles } from "../support/repo.ts";

const price = (sign) => `export function price(total) {\n  return total ${sign} 100 ? total - 10 : total;\n}\n`;

test("the brief names functions and callers whatever a file's name, size or encoding", async () => {
  const sources = (sign) => ({
    "src/a: b é.js": `\ufeff${price(sign).replaceAll("\n", "\r\n")}`,
    "src/huge.js": `${price(sign).replace("price", "huge")}${"// filler\n".repeat(60_000)}`,
    "src/latin.js": Buffer.from(`// café\n${price(sign).replace("price", "latin")}`, "latin1"),
    "src/two\nlines.js": price(sign).replace("price", "lines"),
    "src/z.js": price(sign).replace("price", "last"),
  });
  const repo = new Repo({
    "AGENTS.md": agentsMd("sh -c :"),
    "src/b:c.js": 'import { price } from "./a: b é.js";\nprice(1);\n',
    ...sources(">="),
  });
  const { brief } = await repo.stage(sources(">")).json(["start", "--wait"]);
  assert.deepEqual(Object.fromEntries(brief.functions.map(({ word, from, to }) => [word, [from, to]])), {
    price: [1, 3],
    latin: [2, 4],
    last: [1, 3],
    // From git's function context, which gives only the changed lines.
    huge: [2, 2],
    lines: [2, 2],
  });
  assert.deepEqual(brief.functions.find(({ word }) => word === "price").callers, [
    { path: "src/b:c.js", line: 2, text: "price(1);" },
  ]);
});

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

test("start shows a long patch with its functions whole, each line under its number on the diff", async () => {
  const body = (name, edit) =>
    Array.from({ length: 60 }, (_, n) => edit(`  total += weigh("${name}", ${n}, "as the tariff says");\n`, n));
  const code = (edit) =>
    ["a", "b", "c", "d"]
      .map((name) => `function ${name}(total) {\n${body(name, edit).join("")}}\n`)
      .join("// gap\n".repeat(9));
  const edited = code((line, n) => ({ 0: "", 20: `${line}  more();\n`, 22: "  other();\n" })[n] ?? line);
  const repo = new Repo({ "AGENTS.md": agentsMd("sh -c :"), "a.js": code((line) => line), "gone.js": "x\n" });
  repo.stage({ "a.js": edited, "gone.js": null, "new.js": "y\n", "notes.md": "word\n".repeat(5000) });
  const { stdout } = await repo.run(["start", "--wait"]);
  assert.ok(stdout.length < 28_000);
  assert.match(stdout, /"d", 45,[\s\S]*so in .*rest\.md: notes.md/);
  assert.match(
    readFileSync(/\S+rest\.md/.exec(stdout)[0], "utf8"),
    /=== notes\.md \(added\)\n1\+word[\s\S]*5000\+word/,
  );
  const shown = [.../=== a\.js\n([\s\S]*?)\n===/.exec(stdout)[1].matchAll(/^(\d+)[ +](.*)/gm)];
  const lines = edited.split("\n");
  for (const [, number, text] of shown) assert.equal(text, lines[number - 1]);
  assert.equal(shown.filter(([row]) => row.includes("weigh")).length, 4 * 58);
  assert.match(stdout, /^ {2}parent \(before\): \/.*\n {2}diff \(after\): \//m);
});

test("the patch shows the riskiest source first, even when only a part of it fits, and no test is suggested for a lockfile", async () => {
  const lines = (word, many) =>
    Array.from({ length: many }, (_, n) => `export const a${n} = "${word} ${"x".repeat(40)}";\n`).join("");
  const side = (word) => ({
    "bench/run.js": lines(word, 5),
    "src/a.js": lines(word, 1),
    "src/main.js": lines(word, 300),
  });
  const repo = new Repo({
    "AGENTS.md": agentsMd("sh -c :"),
    "gone.js": lines("old", 9),
    "x.lock": "1\n",
    ...side("old"),
  });
  const { stdout } = await repo
    .stage({ ...side("new"), "gone.js": null })
    .run(["start", "--wait", "--confirm-large", "--no-suite"]);
  assert.match(stdout, /```text\n=== src\/main\.js[\s\S]*rest\.md: the rest of src\/main\.js/);
  const locked = await repo.commit().stage({ "x.lock": "2\n" }).run(["start", "--wait", "--no-suite"]);
  assert.deepEqual([locked.code, /New tests go/.test(locked.stdout)], [0, false]);
});
