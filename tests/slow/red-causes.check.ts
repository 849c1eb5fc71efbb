// A baseline that is red only in our tree is mended, or stops with that cause. It never reads as the user's fault.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { ENTRY_CAP } from "../../scripts/trees/survey.ts";
import { Repo } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, DIFF, PARENT, plan, risk, SHOP, shop, testCode } from "../support/shop.ts";

const some = sample(1);
const suite = (body, imports = undefined) => ({ "test/price.test.js": testCode(body, imports) });
const start = (repo, code = 0) => repo.json(["start", "staged", "--wait", "--no-suite"], { code });

test("an output that the diff cannot affect is copied with a note, even where the failure does not name it", async () => {
  const hasLogo = 'assert.ok(fs.existsSync("site/dist/logo.svg"), "no logo in this build");';
  const repo = shop({
    ".gitignore": "dist/\nbuild/\n",
    "site/dist/logo.svg": "<svg/>",
    "build/price.js": DIFF,
    ...suite(hasLogo),
  });
  const { review, notes } = await start(repo);
  assert.match(notes.join("\n"), /The suite needs site\/dist, which/);
  const caught = risk("threshold", `${hasLogo} assert.equal(price(100), 90);`);
  const { verdicts } = await repo.verify(review, plan([caught]), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { threshold: "catching" });
});

test("tests get no colour setting that the user lacks, and a failure is shown without its colours", async () => {
  const repo = shop(suite("assert.equal(process.env.NO_COLOR, undefined);"));
  delete repo.env.NO_COLOR;
  const { review } = await start(repo);
  const red = risk("red", 'if (price(100) !== 90) throw new Error("\\x1b[31mfull price\\x1b[0m");');
  const { byName } = await repo.verify(review, plan([red]), { args: ["--no-mutants"] });
  assert.equal(byName.red.failure.message, "Error: full price");
});

some("an output that the diff may affect, and that nothing builds, is exit 6 with the remedy", async () => {
  const built = suite("assert.equal(price(200), 180);", 'import { price } from "../dist/price.js";');
  const { error } = await start(shop({ ".gitignore": "dist/\n", "dist/price.js": DIFF, ...built }), 6);
  assert.equal(error.code, "output-missing");
  assert.match(error.hint, /Build:/);
});

some("a package that the diff removed with no lockfile to install it from is exit 4 with the remedy", async () => {
  const manifest = (dependencies) => ({ "package.json": JSON.stringify({ type: "module", dependencies }) });
  const repo = new Repo({
    ...SHOP,
    ...manifest({ "@shop/rounding": "1.0.0" }),
    "src/price.js": `import "@shop/rounding/half-even.js";\n${PARENT}`,
  }).stage({ ...manifest({}), "src/price.js": DIFF });
  const { error } = await start(repo, 4);
  assert.equal(error.code, "dependencies-changed");
  assert.match(`${error.message} ${error.hint}`, /package\.json.*--setup/);
});

some("an ignored file over the cap is brought in when the suite needs it, named in the failure or not", async () => {
  const repo = shop({
    ".gitignore": "*.bin\n",
    "rates.bin": "",
    ...suite('assert.ok(fs.existsSync("rates.bin"), "download the data first");'),
  });
  fs.truncateSync(join(repo.dir, "rates.bin"), ENTRY_CAP.bytes + 1);
  assert.match((await start(repo)).notes.join("\n"), /The suite needs rates\.bin/);
});

some("a file that was never added to git is brought in when the suite needs it", async () => {
  const repo = shop(suite('assert.equal(fs.readFileSync("local.json", "utf8"), "{}");')).write({ "local.json": "{}" });
  const { review, notes } = await start(repo);
  assert.match(notes.join("\n"), /The suite needs local\.json/);
  const { verdicts } = await repo.verify(review, plan([CATCH]), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { threshold: "catching" });
});

some("a suite that is red with the checkout's files too is exit 5, which says where it ran", async () => {
  const repo = shop({ ".gitignore": "dist/\n", "dist/old.js": "", ...suite("assert.equal(price(200), 1);") });
  const { error } = await start(repo, 5);
  assert.match(error.hint, /It ran in a copy of the parent revision/);
});

some("a needed file that is too large to copy is exit 6, and one that is not needed changes nothing", async () => {
  for (const [body, code] of [
    ['fs.statSync("data/rates.bin");', 6],
    ['assert.fail("bad data");', 5],
  ]) {
    const repo = shop({ ".gitignore": "data/\n", "data/rates.bin": "", ...suite(body) });
    fs.truncateSync(join(repo.dir, "data/rates.bin"), 2 * 1024 ** 3);
    assert.equal((await start(repo, code)).error.code, code === 6 ? "input-too-large" : "red-baseline");
  }
});
