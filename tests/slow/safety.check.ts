// Long runs, hangs, floods, full disks and reviews that meet.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import always from "node:test";
import { stringify } from "yaml";
import { agentsMd, fingerprint, LAUNCHER, processesWith, reviewsIn, tempFolder, until } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, counting, DIFF, mutant, plan, risk, shop, testCode } from "../support/shop.ts";
import { needs } from "../support/toolchains.ts";

const test = sample(5);

const IMPATIENT = { env: { JIT_REVIEW_STEP_SECONDS: "0.5" } };
const waitFor = (file) =>
  `while (!fs.existsSync(${JSON.stringify(file)})) await new Promise((wake) => setTimeout(wake, 20));`;
const writePlan = (review, risks) => fs.writeFileSync(join(review, "plan.yaml"), stringify(plan(risks)));
const sizeOf = (file) => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

function workerOf(review) {
  const [name] = fs.readdirSync(join(review, "lock"));
  return JSON.parse(fs.readFileSync(join(review, "lock", name), "utf8")).pid;
}

/** A project whose suite runs `body` once the file `go` exists in its `tmp`. */
function heldBack(body) {
  const repo = shop({
    "test/held.test.js": testCode(
      `while (!fs.existsSync(process.env.GO)) await new Promise((wake) => setTimeout(wake, 20)); ${body}`,
    ),
  });
  repo.env.GO = join(repo.tmp, "go");
  return repo;
}

test("a long baseline is left pending with the brief; verify waits for it, and a red one still stops the review", async () => {
  const repo = heldBack("assert.fail();");
  const { review, baseline, brief } = await repo.json(["start"], IMPATIENT);
  assert.deepEqual([baseline, brief.functions.length], ["pending", 1]);
  writePlan(review, [CATCH]);
  assert.equal((await repo.json(["verify", review], { code: 7, ...IMPATIENT })).error.code, "still-running");
  fs.writeFileSync(join(repo.tmp, "go"), "");
  assert.equal((await repo.json(["verify", review, "--wait"], { code: 5 })).error.code, "red-baseline");
  const stopped = /parent's own tests fail.*Only if they say.*plan\.yaml.*verify .* --allow-red-baseline$/;
  for (const args of [["report"], ["recheck"], ["save", "--all"], ["reproduce", "threshold"]]) {
    const { error } = await repo.json([args[0], review, ...args.slice(1)], { code: 2 });
    assert.equal(error.code, "not-verified");
    assert.match(error.hint, stopped);
  }
  assert.match((await repo.run(["status", review])).stdout.trim(), stopped);
  assert.equal(
    (await repo.verify(review, plan([CATCH]), { args: ["--allow-red-baseline", "--no-mutants"] })).verdicts.threshold,
    "catching",
  );
});

/** An environment in which these git commands hang, and leave a file in the temp folder to say so. */
function slowGit(repo, ...commands) {
  const bin = tempFolder();
  const held = commands.map((name) => `*" ${name} "*) touch "$TMPDIR/held-${name}"; exec sleep 100;;`).join("\n");
  const script = `#!/bin/sh\ncase "$*" in ${held} esac\nexec ${repo.sh("command -v git").trim()} "$@"\n`;
  fs.writeFileSync(join(bin, "git"), script, { mode: 0o755 });
  return { env: { ...IMPATIENT.env, PATH: `${bin}:${process.env.PATH}` } };
}

test("a long checkout holds up no step, and a killed checkout is done again", async () => {
  const repo = shop();
  const slow = slowGit(repo, "read-tree");
  const { review, baseline, treesBuilt, brief } = await repo.json(["start"], slow);
  assert.deepEqual([baseline, treesBuilt, brief.functions[0].name], ["pending", false, "price"]);
  assert.equal((await repo.json(["status", review])).baseline, "pending");
  assert.equal((await repo.json(["report", review], { code: 2 })).error.code, "not-verified");
  await until(() => fs.existsSync(join(repo.tmp, "held-read-tree")), "the checkout waits");
  writePlan(review, [CATCH]);
  assert.match((await repo.json(["verify", review], { code: 7, ...slow })).error.message, /building the trees/);

  process.kill(workerOf(review), "SIGKILL");
  assert.deepEqual((await repo.verify(review, plan([CATCH]))).verdicts, { threshold: "catching" });
  await until(() => processesWith(review).length === 0, "no process is left");
});

test("discard ends a checkout that is still going on", async () => {
  const repo = shop();
  const { review } = await repo.json(["start"], slowGit(repo, "read-tree"));
  await until(() => fs.existsSync(join(repo.tmp, "held-read-tree")), "the checkout waits");
  await repo.json(["discard", review]);
  await until(() => processesWith(review).length === 0, "no process is left");
  assert.deepEqual(reviewsIn(repo), []);
});

test("the worker of a start that is killed before it has resolved the diff ends by itself", async () => {
  const repo = shop();
  const { child, done } = repo.launch(["start"], slowGit(repo, "diff"));
  await until(() => fs.existsSync(join(repo.tmp, "held-diff")), "the step waits for git");
  const review = join(repo.tmp, reviewsIn(repo)[0]);
  const workers = () =>
    processesWith(review).filter((pid) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("\0work\0"));
  assert.equal(workers().length, 1);
  child.kill("SIGKILL");
  await until(() => workers().length === 0, "the worker has ended");
  for (const pid of processesWith(repo.tmp)) process.kill(pid, "SIGKILL");
  await done;
  assert.equal((await repo.json(["discard", review])).discarded, true);
});

test("discard ends the worker and all that it started", async () => {
  const repo = heldBack("");
  const { review, trees } = await repo.json(["start"], IMPATIENT);
  await until(() => processesWith(trees.parent).length > 1, "the suite runs");
  await repo.json(["discard", review]);
  await until(() => processesWith(repo.tmp).length === 0, "no process is left");
  assert.deepEqual(reviewsIn(repo), []);
});

test("a daemon that left its process group is ended with its run, and no process of another review", async () => {
  const daemon =
    '(await import("node:child_process")).spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref();';
  const waits = "while (process.env.WAITS) await new Promise((wake) => setTimeout(wake, 100));";
  const repo = shop({ "test/daemon.test.js": testCode(daemon + waits) });
  const start = (...flags) => repo.json(["start", "--no-cache", "--no-suite", ...flags]);
  const daemons = ({ trees }) => processesWith(["sleep", "600", trees.parent].join("\0")).length;
  const other = await start("--env", "WAITS=1");
  await until(() => daemons(other) === 1, "the daemon runs");
  const one = await start("--wait");
  assert.deepEqual([one.baseline, daemons(one), daemons(other)], ["green", 0, 1]);
  await repo.json(["discard", other.review]);
  assert.equal(daemons(other), 0);
});

test("the worker spares the helpers that its own loader started", async () => {
  const repo = shop();
  const [hook, ended] = [join(repo.tmp, "hook.cjs"), join(repo.tmp, "ended")];
  fs.writeFileSync(
    hook,
    `if (process.argv[2] === "work") {
      const helper = require("node:child_process").spawn("sleep", ["600"], { stdio: "ignore" });
      helper.on("exit", () => require("node:fs").writeFileSync(${JSON.stringify(ended)}, "")).unref();
      process.on("exit", () => helper.kill());
    }`,
  );
  const { baseline } = await repo.json(["start", "--wait"], { env: { NODE_OPTIONS: `--require ${hook}` } });
  assert.deepEqual([baseline, fs.existsSync(ended)], ["green", false]);
});

test("a worker that was about to take the lock does not bring a discarded review back", async () => {
  const repo = shop();
  const [hook, held] = [join(repo.tmp, "hook.cjs"), join(repo.tmp, "held")];
  fs.writeFileSync(
    hook,
    `const fs = require("node:fs");
    const { readdirSync } = fs;
    fs.readdirSync = (path, ...rest) => {
      if (process.argv[2] === "work" && String(path).endsWith("/lock")) {
        fs.writeFileSync(${JSON.stringify(held)}, "");
        while (fs.existsSync(process.argv[3])) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
      return readdirSync(path, ...rest);
    };`,
  );
  const { child, done } = repo.launch(["start", "--wait"], { env: { NODE_OPTIONS: `--require ${hook}` } });
  await until(() => fs.existsSync(held), "the worker is at the lock");
  child.kill("SIGKILL");
  await done;
  await repo.json(["discard", join(repo.tmp, reviewsIn(repo)[0])]);
  await until(() => processesWith(repo.tmp).length === 0, "no process is left");
  assert.deepEqual(reviewsIn(repo), []);
});

test("a second review of the same parent runs no baseline, until the dependencies or the command change", async () => {
  const repo = shop({ "AGENTS.md": agentsMd("sh suite.sh"), "suite.sh": 'printf x >> "$RUNS"\n' });
  repo.env.RUNS = join(repo.tmp, "runs");
  const runsAfter = async (...args) => {
    await repo.json(["discard", await repo.start("--no-suite", ...args)]);
    return sizeOf(join(repo.tmp, "runs"));
  };
  assert.equal(await runsAfter(), 1);
  repo.stage({ "src/price.js": `${DIFF}// more\n` });
  assert.equal(await runsAfter(), 1);
  repo.write({ "node_modules/left/package.json": '{ "name": "left" }' });
  assert.equal(await runsAfter(), 2);
  assert.equal(await runsAfter("--test-command", "sh suite.sh again"), 3);
  assert.equal(await runsAfter("--no-cache"), 4);
});

test("catches are shown before the mutants end, and a killed worker's successor repeats no finished run", async () => {
  const repo = shop();
  const review = await repo.start("--timeout", "100");
  const [runs, go] = [join(repo.tmp, "runs"), join(repo.tmp, "go")];
  const held = risk(
    "held",
    `${counting(runs)} if (price(1000) === 800) { ${waitFor(go)} } assert.equal(price(1000), 900);`,
    mutant("0.9", "0.8"),
  );
  writePlan(review, [CATCH, held]);
  await repo.json(["verify", review], { code: 7, ...IMPATIENT });
  // Four runs on each side, then the mutant's.
  await until(() => sizeOf(runs) === 9, "the mutant runs");
  const { error } = await repo.json(["verify", review], { code: 7, ...IMPATIENT });
  assert.equal(error.tests[0].verdict, "catching");
  assert.match((await repo.json(["report", review])).notes.join(), /mutants .*have not finished/);

  process.kill(workerOf(review), "SIGKILL");
  fs.writeFileSync(go, "");
  const { tests } = await repo.json(["verify", review, "--wait"]);
  assert.deepEqual([tests.map(({ verdict }) => verdict), sizeOf(runs)], [["catching", "hardening"], 10]);
});

test("a test that hangs only on the diff is a catch, and its grandchildren are ended", async () => {
  const repo = shop();
  const review = await repo.start();
  const child = '(await import("node:child_process")).spawn("sleep", ["600"]);';
  const { byName } = await repo.verify(review, plan([risk("hang", `if (price(-1) === 0) { ${child} for (;;); }`)]));
  assert.deepEqual([byName.hang.verdict, byName.hang.failure.kind], ["catching", "timeout"]);
  assert.deepEqual(processesWith(repo.tmp), []);
});

test("endless output is capped on disk, and what a step prints stays within its limit", async () => {
  const repo = shop({ "AGENTS.md": agentsMd("sh suite.sh"), "suite.sh": "yes flood\n" });
  const review = await repo.start("--timeout", "2", "--allow-red-baseline");
  const sizes = fs.readdirSync(join(review, "logs")).map((name) => sizeOf(join(review, "logs", name)));
  assert.ok(Math.max(...sizes) > 1e6 && Math.max(...sizes) <= 16 * 2 ** 20, sizes.join());

  const wordy = shop();
  const long = await wordy.start();
  const risks = Array.from({ length: 9 }, (_, n) =>
    risk(`long-${n}`, `assert.equal(String(price(100)).repeat(900), "90".repeat(900), undefined); ${n};`, {
      risk: "word ".repeat(400),
      cause: `slip ${n}`,
    }),
  );
  const judged = risks.slice(0, 4).map((each) => ({ ...each, views: { intent: "bug", contract: "bug" } }));
  const whole = await wordy.run(["verify", long, "--no-mutants", "--wait", "--plan", "-"], {
    input: JSON.stringify(plan(judged)),
  });
  for (const { stdout } of [whole, await wordy.run(["report", long])]) {
    assert.ok(stdout.length > 8000 && stdout.length <= 28_000, String(stdout.length));
    assert.doesNotMatch(stdout, /whole report is/);
  }
  await wordy.verify(long, plan(risks), { args: ["--no-mutants"] });
  const { stdout } = await wordy.run(["report", long]);
  assert.ok(stdout.length <= 8000 && sizeOf(join(long, "report.md")) > 8000);
  assert.match(
    stdout,
    /^## JIT Review: 9 catching tests[\s\S]*whole report is .*report\.md[\s\S]*- discard all → .*\n$/,
  );
  assert.equal(stdout.match(/Failure on diff/g).length, 5);
});

test("tests that share a resource get their verdicts from runs alone, and --serial keeps the sides apart", async () => {
  const repo = shop();
  const review = await repo.start();
  const lock = JSON.stringify(join(repo.tmp, "database"));
  const holding = (body) =>
    `fs.mkdirSync(${lock}); await new Promise((wake) => setTimeout(wake, 1200)); fs.rmdirSync(${lock}); ${body}`;
  const risks = [risk("shared", holding("assert.equal(price(100), 90);"))];
  const { stages } = await repo.verify(review, plan(risks), { args: ["--serial"] });
  assert.equal(stages["dual run"].calls + stages.reruns.calls, 9);
  const { verdicts, notes } = await repo.verify(
    review,
    plan([risk("harmless", holding("assert.equal(price(1), 1);"))]),
  );
  assert.deepEqual(verdicts, { harmless: "passing" });
  assert.match(notes.join(), /runs alone gave the verdict/);
});

test("runner calls do not grow with the number of passing tests", async () => {
  const repo = shop();
  const callsFor = async (passing) => {
    const review = await repo.start();
    const risks = Array.from({ length: passing }, (_, n) => risk(`same-${n}`, `assert.equal(price(${n}), ${n});`));
    return (await repo.verify(review, plan([CATCH, ...risks]), { args: ["--no-mutants"] })).invocations;
  };
  assert.equal(await callsFor(9), await callsFor(1));
});

always("a test that writes to the user's files is warned about where no sandbox stops it", async () => {
  const repo = shop();
  const review = await repo.start("--no-sandbox");
  const { notes } = await repo.verify(
    review,
    plan([risk("rude", `fs.writeFileSync(${JSON.stringify(join(repo.dir, "AGENTS.md"))}, ""); price(1);`)]),
    { args: ["--no-mutants"] },
  );
  assert.match(notes.join(), /Warning: files in your repository changed .*AGENTS\.md/);
});

always("a write is noticed even when its changes of size and time cancel out", async () => {
  const repo = shop();
  const file = join(repo.dir, "notes.txt");
  fs.writeFileSync(file, "x".repeat(1000));
  fs.utimesSync(file, 100, 100);
  const write = `fs.truncateSync(${JSON.stringify(file)}); fs.utimesSync(${JSON.stringify(file)}, 101, 101); price(1);`;
  const { notes } = await repo.verify(await repo.start("--no-sandbox"), plan([risk("rude", write)]), {
    args: ["--no-mutants"],
  });
  assert.match(notes.join(), /Warning: files in your repository changed .*notes\.txt/);
});

test("eight reviews of one repository at once do not meet", async () => {
  const repo = shop();
  const before = fingerprint(repo.dir);
  const reviewed = async (_, n) => {
    const review = await repo.start("--timeout", "120");
    const { verdicts } = await repo.verify(review, plan([risk(`own-${n}`, "assert.equal(price(100), 90);")]));
    assert.deepEqual(verdicts, { [`own-${n}`]: "catching" });
    await repo.json(["discard", review]);
  };
  await Promise.all(Array.from({ length: 8 }, reviewed));
  assert.deepEqual([reviewsIn(repo), fingerprint(repo.dir)], [[], before]);
});

test("two steps on one review take turns", async () => {
  const repo = shop();
  const review = await repo.start("--timeout", "120");
  writePlan(review, [CATCH, risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8"))]);
  const results = await Promise.all(
    [[], ["--no-mutants"], []].map((flags) => repo.json(["verify", review, "--wait", ...flags])),
  );
  assert.deepEqual(
    results.map(({ tests }) => tests.map(({ verdict }) => verdict).join()),
    ["catching,hardening", "catching,passing", "catching,hardening"],
  );
});

test("a review that nobody touched for a week is swept by the next start", async () => {
  const repo = shop();
  const [old, recent] = [await repo.start(), await repo.start()];
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  fs.utimesSync(old, daysAgo(8), daysAgo(8));
  fs.utimesSync(recent, daysAgo(6), daysAgo(6));
  await repo.start();
  assert.deepEqual([fs.existsSync(old), fs.existsSync(recent), fs.statSync(recent).mode & 0o777], [false, true, 0o700]);
});

always("a full disk gives a clear stop, and the review goes on once there is room", needs("unshare"), async () => {
  const repo = shop();
  const before = fingerprint(repo.dir);
  fs.writeFileSync(
    join(repo.dir, "../plan.yaml"),
    stringify(plan([CATCH, risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8"))])),
  );
  // A small disk of the test's own, in a mount namespace that ends with the script.
  const script = `
    jit() { timeout 120 node "$LAUNCHER" "$@" --json || [ $? != 124 ] || exit; }
    fill() { rm -f "$TMPDIR/fill"; cat /dev/zero > "$TMPDIR/fill" 2>/dev/null; truncate -s "-$1" "$TMPDIR/fill"; }
    mount -t tmpfs -o size=16m tmpfs "$TMPDIR" || exit 1
    for room in 0 8K 40K 90K; do fill $room; jit start --wait --no-cache; done
    rm "$TMPDIR/fill"; ls "$TMPDIR" | grep -c jit-review-
    jit start --wait > /dev/null; review=$(echo "$TMPDIR"/jit-review-*); cp ../plan.yaml "$review"
    for room in 0 8K 24K 56K 1080K 1120K 1160K; do fill $room; jit verify "$review" --wait; done
    rm "$TMPDIR/fill"; jit verify "$review" --wait
    git -C "$TMPDIR"/*/2/repo diff --name-only | wc -l
    fill 0; jit discard "$review"`;
  const env = { ...repo.env, LAUNCHER };
  const { stdout, stderr } = spawnSync("unshare", ["--map-root-user", "--mount", "sh", "-c", script], {
    cwd: repo.dir,
    env,
    encoding: "utf8",
  });
  const seen = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const brief = seen.map(
    (each) => each.error?.code ?? each.tests?.map(({ verdict }) => verdict).join() ?? each.discarded ?? each,
  );
  assert.deepEqual(brief.slice(0, 6), [...Array(4).fill("disk-full"), 0, "disk-full"], stdout + stderr);
  for (const each of brief.slice(6, -3)) assert.match(each, /^(disk-full|catching,hardening)$/, stdout);
  assert.deepEqual(brief.slice(-3), ["catching,hardening", 0, true], stdout);
  assert.deepEqual(fingerprint(repo.dir), before);
});
