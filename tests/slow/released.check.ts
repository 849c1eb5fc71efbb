// What each release made still opens, and every JSON field that it printed is still there.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { evalCli, failuresOf } from "../support/evals.ts";
import { fingerprint, ROOT, reviewsIn, tempFolder, writeFiles } from "../support/repo.ts";
import { CATCH, DIFF, FIXED, mutant, PARENT, plan, risk, shop } from "../support/shop.ts";
import { lacking } from "../support/toolchains.ts";

/** On its first use a release installs its own locked dependencies into its cache. */
function checkOut(commit) {
  const hasHistory = spawnSync("git", ["cat-file", "-e", `${commit}^{commit}`], { cwd: ROOT }).status === 0;
  const folder = tempFolder();
  if (!hasHistory) return { folder, options: lacking(`commit ${commit} (git fetch --unshallow brings it)`) };
  const input = execFileSync("git", ["archive", commit], { cwd: ROOT, maxBuffer: 2 ** 26 });
  execFileSync("tar", ["-x", "-C", folder], { input });
  return {
    folder,
    options: {},
    OLD: { launcher: join(folder, "scripts/jit.mjs"), env: { XDG_CACHE_HOME: tempFolder() } },
  };
}
const RELEASES = { "0.1": checkOut("6061c37"), "0.2": checkOut("96215d5") };
const { folder: release, options, OLD } = RELEASES["0.1"];

/** Each value that is no list or object, by its path. */
const leaves = (value, path = "") =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([key, each]) => leaves(each, `${path}/${key}`))
    : [[path, value]];

/** Fields may be added. Those that match `reworded` keep their type, and all others their value. */
function assertGrewFrom(old, now, reworded) {
  const plain = ([path, value]) => [path, reworded.test(path) ? typeof value : value];
  const found = new Map(leaves(now).map(plain));
  // A SARIF fingerprint has its version in its name, and hadNeighbours was never documented.
  const expected = leaves(old)
    .filter(([path]) => !/\/(partialFingerprints\/|hadNeighbours$)/.test(path))
    .map(plain);
  assert.ok(expected.length > 0);
  assert.deepEqual(
    expected.map(([path]) => [path, found.get(path)]),
    expected,
  );
}

const PROSE = /\/(notes\/\d+|followed|reason|reproduce|next|body|text|output)$/;
const PROSE_AND_COSTS = new RegExp(`${PROSE.source}|/(ms|calls|invocations|at|log|logs/\\w+)$`);

for (const [version, { options, OLD }] of Object.entries(RELEASES))
  test(`a review that release ${version} probed, verified and judged goes on to its end`, options, async () => {
    const repo = shop();
    const before = fingerprint(repo.dir);
    const { review } = await repo.json(["start", "--wait"], OLD);
    writeFiles(review, {
      "probe.js": `
      import { call } from "./jit-probe.cjs";
      import { price } from "./src/price.js";
      for (const total of [99, 100]) call("price", price, total);
    `,
      "judgements.yaml": `
      threshold: { change: 90 became 100, cause: comparison, views: { intent: bug, callers: bug } }
      negative: { views: { intent: intended, contract: intended } }
    `,
    });
    const probe = ["probe", review, join(review, "probe.js"), "--wait"];
    const probed = await repo.json(probe, OLD);
    const risks = [
      CATCH,
      risk("negative", "assert.equal(price(-1), -1);"),
      risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8")),
      risk("wrong", "assert.equal(price(1), 2);"),
    ];
    const { byName, verdicts, ...verified } = await repo.verify(review, plan(risks), OLD);
    assert.deepEqual(verdicts, { threshold: "catching", negative: "catching", rate: "hardening", wrong: "invalid" });
    const reproduce = ["reproduce", review, "threshold", "--wait"];
    const reproduced = await repo.json(reproduce, OLD);
    const recheck = ["recheck", review, "--wait"];
    const rechecked = await repo.json(recheck, OLD);

    const reports = ["json", "sarif", "github"].map((format) => ["report", review, "--format", format]);
    const steps = [["status"], ["status", review], ...reports, ["save", review, "--all"]];
    const printed = [];
    for (const args of steps) printed.push(await repo.json(args, OLD));
    for (const [at, args] of steps.entries()) assertGrewFrom(printed[at], await repo.json(args), PROSE);
    const { code, stdout } = await repo.run(["report", review, "--fail-on", "bug"]);
    assert.equal(code, 1);
    assert.match(stdout, /^## JIT Review: 1 catching tests.*90 became 100.*### Intended changes.*### Hardening tests/s);

    assertGrewFrom(reproduced, await repo.json(reproduce), PROSE_AND_COSTS);
    assertGrewFrom(rechecked, await repo.json(recheck), PROSE_AND_COSTS);
    assertGrewFrom(verified, await repo.json(["verify", review, "--wait"]), PROSE_AND_COSTS);
    assertGrewFrom(probed, await repo.json(probe), /\/(ms|calls|log|file|\w*Files?)$/);
    assert.deepEqual(fingerprint(repo.dir), before);

    await repo.write({ "src/price.js": FIXED }).json(recheck);
    const { findings } = await repo.json(["report", review]);
    assert.equal(findings.find(({ name }) => name === "threshold").state, "fixed");
    await repo.json(["save", review, "--all", "--yes"]);
    assert.equal(repo.git("show", `:${CATCH.path}`), CATCH.code.trim());
    assert.equal((await repo.json(["discard", review])).discarded, true);
    assert.deepEqual(reviewsIn(repo), []);
  });

test("a finding that release 0.2 remembered comes back with its judgement", RELEASES["0.2"].options, async () => {
  const repo = shop();
  const { OLD } = RELEASES["0.2"];
  const { review } = await repo.json(["start", "--wait", "--replay-seconds", "0"], OLD);
  await repo.verify(review, plan([{ ...CATCH, views: { intent: "bug", callers: "bug" } }]), OLD);
  await repo.json(["discard", review, "--remember"], OLD);
  const { leads } = await repo.json(["start", "--wait", "--replay-seconds", "0"], { env: OLD.env });
  assert.deepEqual(
    leads.map(({ id, judgement, confirmed }) => [id, judgement, confirmed]),
    [["earlier-1", "bug", true]],
  );
});

test("a review that the release only started takes the release's plan and judgements", options, async () => {
  const repo = shop({ "src/discount.js": PARENT }).stage({ "src/discount.js": `${DIFF}${"//\n".repeat(6)}` });
  const { review } = await repo.json(["start", "--wait"], OLD);
  assert.equal((await repo.json(["status", review])).baseline, "green");
  const template = (name) => fs.readFileSync(join(release, "templates", name), "utf8");
  assert.deepEqual((await repo.verify(review, template("plan.yaml"))).verdicts, {
    "discount-at-threshold": "catching",
  });
  writeFiles(review, { "judgements.yaml": template("judgements.yaml") });
  const { findings, uncovered } = await repo.json(["report", review]);
  assert.deepEqual(
    [findings[0].judgement, findings[0].change, uncovered[0].reason],
    ["bug", "price(100) was 90 and is now 100", "needs the audit service"],
  );
  // The release took each of the two `price` functions for a caller of the other, so one has to go.
  repo
    .stage({ "src/discount.js": PARENT.replace("price", "discount") })
    .git("commit", "-qm", "Rename", "src/discount.js");
  assertGrewFrom(await repo.json(["start", "--wait"], OLD), await repo.json(["start", "--wait"]), /./);
  await repo.json(["discard", review]);
  assert.equal(fs.existsSync(review), false);
});

test("every scenario of the release loads, and one of them passes its replay", options, async () => {
  const folder = join(release, "evals/scenarios");
  const listed = await evalCli(["list", "--scenarios", folder]);
  assert.equal(listed.code, 0, listed.stdout);
  for (const file of fs.readdirSync(folder)) assert.ok(listed.stdout.includes(`"${file.replace(".yaml", "")}"`), file);
  const { code, json, stderr } = await evalCli(["catch-regression", "--scenarios", folder]);
  assert.equal(code, 0, stderr);
  assert.equal(failuresOf(json.results[0]), "");
});
