// The kinds of checkout, and of caller, that a review has to work from.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { agentsMd, fingerprint, LAUNCHER, planOf, Repo, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, DIFF, PARENT, plan, risk, SHOP, shop, testCode } from "../support/shop.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(3);

/** Reviews from `cwd`, and asserts the catch and that the watched folders are unchanged. */
async function catches(repo, { cwd = repo.dir, args = [], watch = [repo.dir], given = plan([CATCH]), env = {} } = {}) {
  const before = watch.map(fingerprint);
  const { review } = await repo.json(["start", "--wait", ...args], { cwd, env });
  assert.equal((await repo.verify(review, given, { cwd, env, args: ["--no-mutants"] })).tests[0].verdict, "catching");
  assert.deepEqual(watch.map(fingerprint), before);
  return review;
}

test("a review works from a subfolder, with --path taken from there", async () => {
  const repo = shop().stage({ "docs/a.md": "a\n" });
  const review = await catches(repo, { cwd: join(repo.dir, "src"), args: ["--path", "."] });
  assert.match((await repo.json(["report", review])).notes.join(), /--path left 1 changed file out/);
});

test("a review works in a linked worktree, and leaves the user's own worktrees and hooks alone", async () => {
  const repo = new Repo(SHOP);
  const [linked, stale] = [join(tempFolder(), "linked"), join(tempFolder(), "stale")];
  for (const path of [linked, stale]) repo.git("worktree", "add", "-q", path);
  fs.rmSync(stale, { recursive: true });
  for (const hook of ["post-checkout", "post-index-change", "reference-transaction"]) {
    fs.writeFileSync(join(repo.dir, ".git/hooks", hook), `#!/bin/sh\ntouch ${repo.dir}/hook-ran\n`, { mode: 0o755 });
  }
  writeFiles(linked, { "src/price.js": DIFF });
  await catches(repo, { cwd: linked, watch: [repo.dir, linked] });
});

test("a review works in a shallow, sparse clone with a split index, and runs no test outside the sparse set", async () => {
  const repo = new Repo({
    ...SHOP,
    "other/fails.test.js": 'import "../src/price.js";\nthrow new Error("ran");\n',
  }).commit({ "a.txt": "a" });
  const clone = join(tempFolder(), "clone");
  repo.git("clone", "-q", "--depth=1", `file://${repo.dir}`, clone);
  repo.git("-C", clone, "sparse-checkout", "set", "src", "test");
  repo.git("-C", clone, "update-index", "--split-index");
  writeFiles(clone, { "src/price.js": DIFF });
  assert.deepEqual((await repo.json(["start", "--dry-run"], { cwd: clone })).files, ["src/price.js"]);
  await catches(repo, { cwd: clone, watch: [clone] });
});

test("a commit of a blobless clone is reviewed with nothing fetched into it, unless it lies outside the sparse set", async () => {
  const repo = new Repo({ ...SHOP, "other/rate.js": "1" })
    .commit({ "src/price.js": DIFF })
    .commit({ "other/rate.js": "2" });
  repo.git("config", "uploadpack.allowFilter", "true");
  const cwd = join(tempFolder(), "clone");
  repo.git("clone", "-q", "--sparse", "--filter=blob:none", `file://${repo.dir}`, cwd);
  repo.git("-C", cwd, "sparse-checkout", "set", "src", "test");
  const before = fingerprint(cwd);
  const { review } = await repo.json(["start", "HEAD~1", "--wait"], { cwd });
  const { verdicts } = await repo.verify(review, plan([CATCH]), { args: ["--no-mutants"] });
  assert.deepEqual(verdicts, { threshold: "catching" });
  assert.equal((await repo.json(["start", "HEAD", "--wait"], { cwd, code: 2 })).error.code, "outside-sparse-checkout");
  assert.deepEqual(fingerprint(cwd), before);
});

test("under commit -a, a pre-commit hook reviews what is being committed, and the commit is whole", () => {
  const repo = new Repo(SHOP).write({ "src/price.js": DIFF });
  const gitInTests = risk(
    "threshold",
    '(await import("node:child_process")).execSync("git read-tree --empty"); assert.equal(price(100), 90);',
  );
  fs.writeFileSync(join(repo.tmp, "plan.yaml"), stringify(plan([gitInTests])));
  const hook = `#!/bin/sh
review=$(node ${LAUNCHER} start staged --wait | sed -n 's/^Review: //p')
cp "$TMPDIR/plan.yaml" "$review" && node ${LAUNCHER} verify "$review" --no-mutants --wait && node ${LAUNCHER} report "$review" --fail-on "$GATE"\n`;
  fs.writeFileSync(join(repo.dir, ".git/hooks/pre-commit"), hook, { mode: 0o755 });
  assert.throws(() => repo.sh("GATE=catch git commit -qam Change"), /1 catching tests/);
  repo.sh("GATE=bug git commit -qam Change");
  assert.deepEqual([`${repo.git("show", "HEAD:src/price.js")}\n`, repo.git("status", "--short")], [DIFF, ""]);
});

test("submodules, export-ignore files and autocrlf are the same on both sides", async () => {
  const library = new Repo({ "price.js": PARENT, "package.json": '{ "type": "module" }' });
  const repo = new Repo({
    ...SHOP,
    "src/price.js": 'export { price } from "../vendor/lib/price.js";\n',
    ".gitattributes": "test export-ignore\n",
  });
  repo.git("config", "core.autocrlf", "true");
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "vendor/lib");
  repo.commit().write({ "vendor/lib/price.js": DIFF }).git("-C", "vendor/lib", "commit", "-qam", "Change");
  const same = risk(
    "same",
    'assert.equal(price(1), 1); assert.match(fs.readFileSync("test/price.test.js", "utf8"), /\\r\\n/);',
  );
  const given = planOf("vendor/lib/price.js:3", [risk("threshold", "assert.equal(price(100), 90);"), same]);
  const review = await catches(repo, { given });
  assert.equal((await repo.json(["report", review])).tests[1].verdict, "passing");
});

test("a file behind a git filter is read as the user has it", async () => {
  const repo = new Repo();
  for (const way of ["clean", "smudge"]) repo.git("config", `filter.rot.${way}`, "tr a-z n-za-m");
  repo
    .commit({ ...SHOP, ".gitattributes": "word.txt filter=rot\n", "word.txt": "plain" })
    .stage({ "src/price.js": DIFF });
  await catches(repo, {
    given: plan([
      risk("word", 'assert.equal(fs.readFileSync("word.txt", "utf8"), "plain"); assert.equal(price(100), 90);'),
    ]),
  });
});

test("a change of dependencies with no lockfile asks for --setup, which installs into each tree and not the user's", async () => {
  const manifest = (version) =>
    JSON.stringify({ type: "module", dependencies: { rates: `file:vendor/rates-${version}.tgz` } });
  const repo = new Repo({
    ...SHOP,
    "package.json": manifest("1.0.0"),
    "src/price.js": 'export { price } from "rates";\n',
  });
  for (const [version, code] of [
    ["1.0.0", PARENT],
    ["2.0.0", DIFF],
  ]) {
    const source = tempFolder();
    writeFiles(source, {
      "package.json": JSON.stringify({ name: "rates", version, type: "module" }),
      "index.js": code,
    });
    repo.sh(`mkdir -p vendor && npm pack ${source} --pack-destination vendor`);
  }
  repo
    .commit()
    .stage({ "package.json": manifest("2.0.0") })
    .sh("npm install --no-package-lock");
  assert.match((await repo.json(["start", "--wait"], { code: 4 })).error.hint, /--setup/);
  const given = planOf("package.json:1", [risk("threshold", "assert.equal(price(100), 90);")]);
  await catches(repo, { args: ["--setup", "npm install --no-package-lock"], given });
  assert.equal((await repo.json(["start", "--wait", "--setup", "exit 3"], { code: 6 })).error.code, "setup-failed");
});

test("run from source, the scripts ignore the user's tsconfig and keep theirs from the user's tests", async () => {
  const repo = shop({
    "tsconfig.json": '{ "compilerOptions": { "baseUrl": "." } }',
    "yaml.ts": 'throw new Error("the user\'s yaml.ts");',
  });
  const clean = risk(
    "threshold",
    "assert.equal(process.env.TSX_TSCONFIG_PATH, undefined); assert.equal(price(100), 90);",
  );
  await catches(repo, { env: { JIT_REVIEW_SOURCE: "1", NODE_TEST_CONTEXT: "child-v8" }, given: plan([clean]) });
});

test(
  "a terminal gets progress and colour, NO_COLOR takes the colour, and a pipe gets neither",
  needs("script"),
  async () => {
    const repo = shop({ "AGENTS.md": agentsMd("node --test"), "test/other.test.js": testCode("") });
    const review = await catches(repo);
    const command = `node ${LAUNCHER} verify ${review} --no-mutants`;
    const onTerminal = (more) => {
      // A test that has run before would need no run, and so show no progress.
      const fresh = risk("threshold", `assert.equal(price(100), 90, '${JSON.stringify(more)}');`);
      writeFiles(review, { "plan.yaml": JSON.stringify(plan([fresh])) });
      const env = { ...repo.env, TERM: "xterm", NO_COLOR: "", ...more };
      return spawnSync("script", ["-qec", command, "/dev/null"], { env, encoding: "utf8" }).stdout;
    };
    const [colour, progress] = ["\u001b[31mcatching", "\u001b[2Kthe proof, in round"];
    const has = (text) => [text.includes(colour), text.includes(progress)];
    assert.deepEqual(has(onTerminal({})), [true, true]);
    assert.deepEqual(has(onTerminal({ NO_COLOR: "1" })), [false, true]);
    const piped = await repo.run(["verify", review, "--no-mutants"]);
    assert.deepEqual([piped.stderr, piped.stdout.includes("\u001b")], ["", false]);
  },
);

test("files that a sandbox has covered with /dev/null are no part of a diff", needs("bwrap"), async () => {
  const repo = shop({ ".env.example": "A=1", ".gitignore": ".env" });
  repo.git("reset", "-q");
  const stubs = [".bashrc", ".gitmodules", ".env", ".env.example"];
  const mounts = stubs.flatMap((name) => ["--ro-bind", "/dev/null", join(repo.dir, name)]);
  const sandboxed = (...args) => {
    const command = ["--dev-bind", "/", "/", ...mounts, "node", LAUNCHER, ...args, "--wait", "--json"];
    const { status, stdout, stderr } = spawnSync("bwrap", command, { cwd: repo.dir, env: repo.env, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(stdout);
  };
  for (const target of [["unstaged"], ["working"]])
    assert.deepEqual(sandboxed("start", ...target, "--dry-run").files, ["src/price.js"]);
  const { review, files } = sandboxed("start");
  assert.deepEqual(files, ["src/price.js"]);
  writeFiles(review, { "plan.yaml": JSON.stringify(plan([CATCH])) });
  assert.equal(sandboxed("verify", review, "--no-mutants").tests[0].verdict, "catching");
  sandboxed("recheck", review);
});
