// No run sees another's leftovers, and the two sides differ by the diff alone.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, planOf, Repo, tempFolder } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, counting, DIFF, mutant, PARENT, plan, risk, SHOP, shop, testCode } from "../support/shop.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

const some = sample(1);
const QUICK = { args: ["--no-mutants"] };

test("every run starts from the tree as it was built, and from an empty temp folder", async () => {
  const spoils = `
    const temp = (await import("node:os")).tmpdir();
    const read = (path) => fs.readFileSync(path, "utf8");
    assert.deepEqual(["stock.txt", "notes.txt", ".env", "node_modules/till/count"].map(read), ["7", "n", "A=1", "0"]);
    assert.deepEqual(["build", "receipts/1", temp + "/seen", ".git/refs/tags/run"].filter(fs.existsSync), []);
    assert.equal(fs.statSync("stock.txt").mode & 0o100, 0);
    for (const path of ["stock.txt", "node_modules/till/count", "receipts/1", temp + "/seen"]) fs.writeFileSync(path, "9");
    fs.chmodSync("stock.txt", 0o755);
    fs.rmSync(".env");
    fs.rmSync("notes.txt");
    fs.mkdirSync("notes.txt/deep", { recursive: true });
    fs.mkdirSync("build", 0o500);
    (await import("node:child_process")).execSync("git tag run");
    assert.equal(price(200), 180);`;
  const repo = shop({
    ".gitignore": "node_modules/\n.env\nbuild/\nreceipts/\n",
    "stock.txt": "7",
    "notes.txt": "n",
    ".env": "A=1",
    "node_modules/till/count": "0",
    "test/price.test.js": testCode(spoils),
  });
  fs.mkdirSync(join(repo.dir, "receipts"));
  const before = fingerprint(repo.dir);
  const review = await repo.start("staged");
  const first = await repo.verify(review, plan([risk("spoils", spoils, mutant("* 0.9", "* 0.8"))]));
  assert.deepEqual([first.verdicts, first.leads, first.notes], [{ spoils: "hardening" }, [], []]);
  const second = await repo.verify(review, plan([risk("again", `${spoils} assert.equal(price(100), 90);`)]), QUICK);
  assert.match(second.byName.again.failure.message, /100.*90|90.*100/s);
  assert.deepEqual(second.verdicts, { again: "catching" });
  assert.deepEqual(fingerprint(repo.dir), before);
});

test("both trees look like the checkout, and a test that tells them apart all the same is no catch", async () => {
  const looksLikeHome = `
    const git = (line) => String(execSync("git " + line)).trim();
    assert.equal(process.cwd().split("/").at(-1), "corner shop");
    assert.deepEqual(
      ["branch --show-current", "describe --tags", "rev-parse --abbrev-ref @{upstream}", "log --format=%s"].map(git),
      ["main", "v2.1.0", "origin/main", "Parent"],
    );
    assert.deepEqual(fs.readdirSync("uploads"), []);
    assert.equal(price(200), 180);`;
  const imports = 'import { execSync } from "node:child_process";\nimport { price } from "../src/price.js";';
  const repo = shop({ "test/price.test.js": testCode(looksLikeHome, imports) }, "corner shop");
  repo.sh(`mkdir uploads && git tag v2.1.0 && git remote add origin ../elsewhere
    git update-ref refs/remotes/origin/main HEAD && git branch --set-upstream-to origin/main`);
  const { review, trees, leads } = await repo.json(["start", "staged", "--wait", "--replay-seconds", "0"]);
  assert.deepEqual(leads, []);
  const [parent, diff] = [trees.parent, trees.diff].map((tree) => ({
    length: tree.length,
    times: ["src/price.js", "package.json"].map((path) => fs.statSync(join(tree, path)).mtimeMs),
  }));
  assert.deepEqual(parent, diff);
  assert.match(trees.diff.slice(repo.tmp.length), /^[\d/]+corner shop$/);

  const byPath = risk("by-path", `price(1); assert.equal(process.cwd(), ${JSON.stringify(trees.parent)});`);
  const { verdicts, byName } = await repo.verify(review, plan([byPath, CATCH]), QUICK);
  assert.deepEqual(verdicts, { "by-path": "inconclusive", threshold: "catching" });
  assert.match(byName["by-path"].reason, /parent's code in the diff's place/);
});

some("a file that a neighbour writes does not hide a regression", async () => {
  const remembering = (code) =>
    `import fs from "node:fs";\n${code.replace("{\n", '{\n  if (fs.existsSync("coupon")) return 90;\n')}`;
  const repo = new Repo({
    ...SHOP,
    "AGENTS.md": agentsMd("node --test --test-concurrency=1"),
    "src/price.js": remembering(PARENT),
  }).stage({ "src/price.js": remembering(DIFF) });
  const writer = risk("a-coupon", 'fs.writeFileSync("coupon", ""); assert.equal(price(10), 90);');
  const { verdicts } = await repo.verify(await repo.start("staged", "--no-suite"), plan([writer, CATCH]), QUICK);
  assert.deepEqual(verdicts, { "a-coupon": "passing", threshold: "catching" });
});

some("a global that a neighbour sets does not hide a regression", needs("go"), async () => {
  const source = (floor) => `package stock

var Floor = ${floor}

func Low(count int) bool { return count < Floor }
`;
  const goTest = (name, body) => ({
    name,
    path: `${name}_test.go`,
    code: `package stock

import "testing"

func Test_${name}(t *testing.T) {
	${body}
		t.Fatal("not low")
	}
}
`,
  });
  const repo = new Repo({
    "AGENTS.md": agentsMd("go test ./..."),
    "go.mod": "module example.test/stock\n\ngo 1.21\n",
    "stock.go": source(5),
  }).stage({ "stock.go": source(4) });
  const tests = [goTest("a", "if Floor = 9; !Low(8) {"), goTest("b", "if !Low(4) {")];
  const { verdicts } = await repo.verify(await repo.start("staged"), planOf("stock.go:3", tests), QUICK);
  assert.deepEqual(verdicts, { a: "passing", b: "catching" });
});

some("each side makes an ignored output with the declared build command", async () => {
  const built = 'import { price } from "../dist/price.js";';
  const repo = shop({
    "AGENTS.md": `${agentsMd("node --test")}- Build: \`sh build.sh\`\n`,
    ".gitignore": "dist/\n",
    "build.sh": "mkdir -p dist && cp src/price.js dist/\n",
    "dist/price.js": DIFF,
    "test/price.test.js": testCode("assert.equal(price(200), 180);", built),
  });
  const caught = { ...CATCH, code: testCode("assert.equal(price(100), 90);", built) };
  const { byName } = await repo.verify(await repo.start("staged", "--no-suite"), plan([caught]));
  assert.deepEqual([byName.threshold.verdict, byName.threshold.mutant], ["catching", "yes"]);
});

some("vitest loads a setup file from an installed package", needs("pnpm"), async () => {
  const vitest = (body) => testCode(body).replace('import test from "node:test"', 'import { test } from "vitest"');
  const repo = shop({
    "AGENTS.md": agentsMd("npx vitest run"),
    "vitest.config.js": 'export default { test: { setupFiles: ["currency/setup"] } };\n',
    "node_modules/currency/package.json": '{ "type": "module", "exports": { "./setup": "./setup.js" } }',
    "node_modules/currency/setup.js": 'globalThis.currency = "EUR";\n',
    "test/price.test.js": vitest('assert.equal(currency, "EUR");'),
  });
  fs.cpSync(join(TOOLCHAINS, "js/vitest/node_modules"), join(repo.dir, "node_modules"), {
    recursive: true,
    verbatimSymlinks: true,
  });
  const caught = { ...CATCH, code: vitest('assert.equal(price(100) + currency, "90EUR");') };
  const { verdicts } = await repo.verify(await repo.start("staged", "--no-suite"), plan([caught]), QUICK);
  assert.deepEqual(verdicts, { threshold: "catching" });
});

some("passwords that are also our own words change no verdict and no report", async () => {
  const repo = shop();
  Object.assign(repo.env, { QUEUE_URL: "amqp://shop:pass@queue.test", MAIL_URL: "smtp://shop:test@mail.test" });
  const runs = join(tempFolder(), "runs");
  const flips = risk("flips", `if (price(100) !== 90) { ${counting(runs)} assert.ok(n % 2 === 0); }`);
  const review = await repo.start("staged", "--no-suite");
  assert.deepEqual((await repo.verify(review, plan([CATCH, flips]), QUICK)).verdicts, {
    threshold: "catching",
    flips: "flaky",
  });
  const { stdout } = await repo.run(["report", review]);
  assert.match(stdout, /1 catching tests.*test\/threshold\.test\.js/s);
  assert.doesNotMatch(stdout, /masked/);
});
