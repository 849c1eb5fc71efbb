import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { agentsMd, fingerprint, Repo, reviewsIn, tempFolder } from "../support/repo.ts";
import { CATCH, plan, SHOP, shop, testCode } from "../support/shop.ts";

/** Asserts the exit code and the error's code, a remedy, and that nothing changed or stayed behind. */
async function stops(repo, args, exit, code, options = {}) {
  const before = fingerprint(repo.dir);
  const { error } = await repo.json(args, { code: exit, ...options });
  assert.equal(error.code, code);
  assert.ok(error.message && error.hint);
  assert.deepEqual(fingerprint(repo.dir), before);
  assert.deepEqual(reviewsIn(repo), []);
  return error;
}

test("no repository, no commits, an unknown revision, a first commit and an empty diff are bad input", async () => {
  await stops(new Repo(), ["start"], 2, "no-repository", { cwd: tempFolder() });
  await stops(new Repo(), ["start"], 2, "no-commits");
  const repo = new Repo(SHOP);
  await stops(repo, ["start", "nope..HEAD"], 2, "unknown-revision");
  await stops(repo, ["start", "HEAD"], 2, "no-parent");
  await stops(repo, ["start"], 2, "empty-diff");
  await stops(repo, ["start", "--path", "../x"], 2, "path-outside");
});

test("a merge conflict and a parent missing from a shallow clone name their remedy", async () => {
  const repo = new Repo(SHOP);
  repo.git("checkout", "-qb", "topic");
  repo.commit({ "src/price.js": "a\n" }).git("checkout", "-q", "main");
  repo.commit({ "src/price.js": "b\n" });
  const clone = join(tempFolder(), "clone");
  repo.git("clone", "-q", "--depth=1", `file://${repo.dir}`, clone);
  assert.match((await stops(repo, ["start", "HEAD"], 2, "shallow-clone", { cwd: clone })).hint, /git fetch --deepen/);
  assert.throws(() => repo.git("merge", "topic"));
  assert.match((await stops(repo, ["start", "working"], 2, "merge-conflict")).message, /src\/price\.js/);
});

test("bad usage and a vanished review get one message and no stack trace", async () => {
  const repo = new Repo();
  for (const args of [[], ["nope"], ["start", "--timeout", "soon"], ["verify"], ["report", "x", "--format", "pdf"]]) {
    await stops(repo, args, 2, "usage");
  }
  const { code, stdout, stderr } = await repo.run(["report", join(repo.tmp, "jit-review-00000000")]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /^\S+ does not exist; the review was discarded.*\nGive the path that start printed.*\n$/);
  const help = await repo.run(["verify", "--help"]);
  assert.deepEqual([help.code, /--no-mutants/.test(help.stdout)], [0, true]);
});

test("without a declared command the review aborts, and package.json is no substitute", async () => {
  const repo = shop({
    "AGENTS.md": "# Notes\n",
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "pnpm-lock.yaml": "",
    ".github/workflows/ci.yml":
      "jobs: { a: { steps: [{ run: pnpm install }, { run: pytest -q, working-directory: api }] } }",
  });
  const error = await stops(repo, ["start"], 3, "no-test-command");
  assert.equal(
    error.message,
    "JIT-review requires a declared test or check command in AGENTS.md Development Commands. Aborting.",
  );
  assert.match(error.hint, /--test-command 'pnpm test'[\s\S]*## Development Commands/);
  assert.deepEqual(error.suggestions, ["pnpm test", "cd api && pytest -q"]);
  const { checks } = await repo.json(["doctor"], { code: 3 });
  assert.deepEqual(
    checks.filter((check) => !check.ok).map((check) => check.name),
    ["test command"],
  );
});

test("two commands need a decision, and a dry run takes one without looking for its runner", async () => {
  const repo = shop({ "AGENTS.md": "## Development Commands\n\n- Test: `task test` or `go test ./...`\n" });
  assert.deepEqual((await stops(repo, ["start"], 4, "ambiguous-command")).choices, ["task test", "go test ./..."]);
  const dry = await repo.json(["start", "--dry-run", "--test-command", "task test"]);
  assert.deepEqual([dry.testCommand, dry.testCommandSource], ["task test", "--test-command, listed in AGENTS.md:3"]);
  assert.deepEqual(reviewsIn(repo), []);
});

test("a missing runner or git gives no verdict, and doctor says which", async () => {
  const repo = shop({ "AGENTS.md": agentsMd("no-such-runner --all") });
  await stops(repo, ["start", "--wait"], 6, "runner-missing");
  await stops(repo, ["start"], 6, "git-missing", { env: { PATH: tempFolder() } });
  const { checks } = await repo.json(["doctor"], { code: 6 });
  assert.match(checks.at(-1).found, /no-such-runner is not installed/);
  assert.equal((await shop().json(["doctor"])).ok, true);
});

test("a red baseline stops with the failing tests and a log, unless the user allows it", async () => {
  const repo = shop({ "test/old.test.js": testCode("assert.equal(1, 2);").replace('"case"', '"long broken"') });
  const error = await stops(repo, ["start", "--wait"], 5, "red-baseline");
  assert.equal(
    error.message,
    "Pre-existing test failures on the parent revision. JIT review requires a green parent baseline — please fix those first.",
  );
  assert.match(error.hint, /long broken/);
  assert.match(fs.readFileSync(error.log, "utf8"), /long broken/);
  const review = await repo.start("--allow-red-baseline");
  await repo.verify(review, plan([CATCH]), { args: ["--no-mutants"] });
  const { notes, catching } = await repo.json(["report", review]);
  assert.equal(catching, 1);
  assert.match(notes[0], /baseline is red.*long broken/);
});

test("discard refuses a folder that is no review, whatever it is called", async () => {
  const repo = new Repo(SHOP);
  const lookalike = join(repo.tmp, "jit-review-12345678");
  fs.mkdirSync(lookalike);
  fs.writeFileSync(join(lookalike, "keep.txt"), "mine");
  for (const path of [repo.dir, lookalike, join(repo.tmp, "absent")]) {
    assert.equal((await repo.json(["discard", path], { code: 2 })).error.code, "no-review");
  }
  assert.deepEqual(fs.readdirSync(lookalike), ["keep.txt"]);
});

test("--version prints the version, and a reader that leaves early causes no stack trace", async () => {
  const repo = new Repo();
  assert.match((await repo.run(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  const { child, done } = repo.launch(["--help"]);
  child.stdout.destroy();
  assert.deepEqual(await done, { code: 0, stdout: "", stderr: "" });
});
