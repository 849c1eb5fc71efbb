// Kills steps and workers at seeded moments.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { stringify } from "yaml";
import { fingerprint, processesWith, reviewsIn, until } from "../support/repo.ts";
import { FULL, SEED, seeded } from "../support/sample.ts";
import { CATCH, mutant, plan, risk, shop } from "../support/shop.ts";

const PLAN = plan([CATCH, risk("rate", "assert.equal(price(1000), 900);", mutant("0.9", "0.8"))]);
const RIGHT = { threshold: "catching", rate: "hardening" };

/** Defines a test over `all` points, and one over `few` points of this commit's own for the ordinary run. */
function sweep(title, { seed, all, few }, body) {
  const skip = !FULL && "costly; JIT_REVIEW_FULL=1 runs it";
  test(title.replace("N", all), { skip }, () => body(killPoints(seed, all)));
  test(`${title.replace("N", few)} (seed ${SEED})`, () => body(killPoints(seeded(title), few)));
}

/** `at` is the moment, as a share of the time that the step takes. */
const killPoints = (seed, numRuns) =>
  fc.sample(
    fc.noBias(
      fc.record({
        at: fc.nat(1000).map((n) => n / 1000),
        signal: fc.constantFrom("SIGINT", "SIGTERM", "SIGKILL", "SIGKILL"),
        whom: fc.constantFrom("step", "worker", "both", "both"),
      }),
    ),
    { seed, numRuns },
  );

/** The workers of this fixture's own reviews, by the ids in their locks. */
function workersOf(repo) {
  return reviewsIn(repo)
    .flatMap((name) => {
      try {
        return fs.readdirSync(join(repo.tmp, name, "lock")).map((holder) => Number.parseInt(holder, 10));
      } catch {
        return [];
      }
    })
    .filter((pid) => processesWith(repo.tmp).includes(pid));
}

/** Returns whether the step was still running at that moment. */
async function interrupt(repo, args, { at, signal, whom }, spanMs) {
  const { child, done } = repo.launch(args);
  await Promise.race([sleep(at * spanMs), done]);
  const running = child.exitCode === null;
  if (whom !== "worker") child.kill(signal);
  for (const pid of whom === "step" ? [] : workersOf(repo)) {
    try {
      process.kill(pid, signal);
    } catch {}
  }
  // A step whose worker alone was killed starts another, so it is ended a little later.
  if (whom === "worker") await Promise.race([sleep(100), done]);
  child.kill("SIGKILL");
  await done;
  return running;
}

async function timed(action) {
  const began = performance.now();
  return [await action(), performance.now() - began];
}

async function assertNothingIsLeft(repo, before) {
  for (const name of reviewsIn(repo)) await repo.json(["discard", join(repo.tmp, name)]);
  await until(() => processesWith(repo.tmp).length === 0, "no process is left");
  assert.deepEqual([reviewsIn(repo), fingerprint(repo.dir)], [[], before]);
}

sweep(
  "after a kill at any of N points in verify, it resumes to the right verdicts and no mutant stays applied",
  { seed: 1, all: 60, few: 10 },
  async (points) => {
    const repo = shop();
    const before = fingerprint(repo.dir);
    const { review, trees } = await repo.json(["start", "--wait", "--timeout", "120"]);
    const clean = Object.values(trees).map(fingerprint);
    const [, spanMs] = await timed(() => repo.verify(review, PLAN));
    const needed = points.length / 2;
    let hits = 0;
    // Five kills to each run, each a little after the last, so that a resumed run is killed too.
    while (points.length > 0) {
      // Tests that have run before would not run again.
      const fresh = stringify(PLAN).replaceAll("async (t)", `async (t${points.length})`);
      fs.writeFileSync(join(review, "plan.yaml"), fresh);
      for (const point of points.splice(0, 5))
        hits += await interrupt(repo, ["verify", review, "--wait"], { ...point, at: point.at + 0.2 }, spanMs / 3);
      assert.deepEqual((await repo.verify(review, fresh)).verdicts, RIGHT);
      assert.deepEqual(Object.values(trees).map(fingerprint), clean);
    }
    assert.ok(hits >= needed, `only ${hits} kills met a running step`);
    await assertNothingIsLeft(repo, before);
  },
);

sweep(
  "after a kill at any of N points in start, the review can be discarded",
  { seed: 2, all: 30, few: 6 },
  async (points) => {
    const repo = shop();
    const before = fingerprint(repo.dir);
    const [, spanMs] = await timed(() => repo.start("--no-cache"));
    let hits = 0;
    for (const point of points) {
      hits += await interrupt(repo, ["start", "--wait", "--no-cache"], point, spanMs);
      await assertNothingIsLeft(repo, before);
    }
    assert.ok(hits >= points.length / 3, `only ${hits} kills met a running step`);
  },
);

sweep(
  "after a kill at any of N points in discard, it can be repeated",
  { seed: 3, all: 10, few: 2 },
  async (points) => {
    const repo = shop();
    const before = fingerprint(repo.dir);
    const first = await repo.start();
    const [, spanMs] = await timed(() => repo.json(["discard", first]));
    for (const point of points) {
      await interrupt(
        repo,
        ["discard", await repo.start()],
        { ...point, whom: "step", at: 0.6 + 0.4 * point.at },
        spanMs,
      );
      await assertNothingIsLeft(repo, before);
    }
  },
);
