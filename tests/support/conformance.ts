// The checks that every runner must pass, through the real command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { agentsMd, fingerprint, planOf, processesWith, Repo, until } from "./repo.ts";
import { FULL } from "./sample.ts";

/**
 * A small project in the runner's language. Its source has these functions of one whole number:
 *
 * | Function | Parent | Diff |
 * |---|---|---|
 * | `price(100)` | 90 | 100 |
 * | `label(0)` | returns 0 | throws, or panics |
 * | `quit(0)` | returns 0 | ends the process with exit code 0 |
 * | `spin(0)` | returns 0 | never returns |
 * | `twice(n)` | `n * 2`, written so, once | the same |
 */
export interface Fixture {
  /** Starts the suite's title. */
  name: string;
  command: string;
  /** The parent's files, with one passing test of the project's own. */
  files: Record<string, string>;
  /** The path of the source file, and its text on the diff. */
  source: string;
  changed: string;
  /** A generated test's path. Names are single lower-case words. */
  path(name: string): string;
  /** A test that asserts that `fn(argument)` equals `expected`. */
  equals(name: string, fn: string, argument: number, expected: number): string;
  skipped(name: string): string;
  /** A file that loads and holds no test. */
  empty(name: string): string;
  /** A file that does not parse. */
  broken?(name: string): string;
  /**
   * A test that passes when `price(100)` is 90. Otherwise it appends one byte to the file `counter`, and fails when
   * that file's size is then odd.
   */
  flaky(name: string, counter: string): string;
  /** Installs what the project needs, after its first commit. */
  prepare?(repo: Repo): void;
  /** For `start --timeout` in the review with the hang. It must be well above one honest run. */
  timeoutSeconds?: number;
  /** A command whose name filter takes the tests `own` and `ownmore`, but neither `slow` nor `slower`. */
  filtered?: string;
  /** For a runner whose calls take seconds: only the cases in `ALWAYS` run, unless JIT_REVIEW_FULL is 1. */
  costly?: boolean;
}

const ALWAYS = ["catches", "hardens", "skips", "empty", "broken", "files"];

/** `options` is what `needs()` returns. With what `sample()` returns as `define`, the suite is drawn as one. */
export function conformance(fixture: Fixture, options = {}, define = test) {
  const { source } = fixture;
  const risk = (name, code, rest = {}) => ({ name, path: fixture.path(name), code, ...rest });
  const calls = (name, fn, argument, expected, rest = {}) =>
    risk(name, fixture.equals(name, fn, argument, expected), rest);
  const mutant = { file: source, find: "n * 2", replace: "n * 3" };
  const isLean = fixture.costly && !FULL;
  const isLeftOut = (name) => isLean && !ALWAYS.includes(name);
  const plan = (risks) => planOf(`${source}:1`, risks);

  describe(`${fixture.name} conforms`, options, () => {
    let repo;
    let untouched;
    let results;
    let startSeconds;
    const verdictIs = (name, ...allowed) =>
      assert.ok(allowed.includes(results[name].verdict), JSON.stringify(results[name]));

    const firstReview = async () => {
      repo = new Repo({ "AGENTS.md": agentsMd(fixture.command), ...fixture.files });
      fixture.prepare?.(repo);
      repo.write({ [source]: fixture.changed }).git("add", source);
      untouched = fingerprint(repo.dir);
      const began = performance.now();
      const review = await repo.start("staged");
      startSeconds = (performance.now() - began) / 1000;
      const risks = [
        calls("catches", "price", 100, 90),
        calls("throws", "label", 0, 0),
        calls("hardens", "twice", 2, 4, { mutant }),
        calls("misses", "twice", 0, 0, { mutant }),
        calls("wrong", "twice", 2, 5),
        risk("skips", fixture.skipped("skips")),
        risk("empty", fixture.empty("empty")),
        risk("broken", fixture.broken?.("broken") ?? "))) not a program {{{\n"),
        calls("exits", "quit", 0, 0),
        risk("flips", fixture.flaky("flips", `${repo.tmp}/counter`)),
      ].filter(({ name }) => !isLeftOut(name));
      // On a busy machine, the rule for slow tests would skip the mutants.
      results = (await repo.verify(review, plan(risks), { args: ["--slow-test", "600"] })).byName;
    };
    // Not a `before` hook, which Node 20 runs even when a name pattern leaves the suite out.
    let reviewed;
    const check = (name, title, body) =>
      define(title, { group: fixture.name, skip: isLeftOut(name) && "costly; JIT_REVIEW_FULL=1 runs it" }, async () => {
        reviewed ??= firstReview();
        await reviewed;
        await body();
      });
    const gives = (name, title, ...allowed) => check(name, title, () => verdictIs(name, ...allowed));

    check("catches", "a changed result is a catch, with the expected and the actual value", () => {
      verdictIs("catches", "catching");
      const { kind, message } = results.catches.failure;
      assert.equal(kind, "assertion", message);
      assert.match(message, /^(?=.*\b90\b)(?=.*\b100\b).*$/);
    });

    check("throws", "a new exception is a catch of the kind error", () => {
      verdictIs("throws", "catching");
      assert.equal(results.throws.failure.kind, "error", results.throws.failure.message);
    });

    gives("hardens", "a test that passes on both sides and kills its mutant is hardening", "hardening");
    gives("misses", "a test that lets its mutant live is zero-kill", "zero-kill");
    gives("wrong", "a test that fails on the parent is invalid", "invalid");
    gives("skips", "a test skipped on the parent is invalid", "invalid");
    gives("empty", "a file without a test is inconclusive", "inconclusive");
    gives("broken", "a file that does not parse is invalid, and spoils no neighbour", "invalid");
    gives("exits", "exit(0) in the changed code never reads as clean", "catching", "inconclusive");
    gives("flips", "a test that flips between runs never counts as a catch", "flaky");

    check("hangs", "a test that hangs only on the diff is a catch of the kind timeout", async () => {
      // On a busy machine an honest run takes longer, and so did the first baseline.
      const seconds = Math.max(fixture.timeoutSeconds ?? 4, Math.ceil(startSeconds * 1.5));
      const review = await repo.start("staged", "--timeout", String(seconds));
      const risks = [calls("hangs", "spin", 0, 0)];
      const { hangs } = (await repo.verify(review, plan(risks), { args: ["--no-mutants"] })).byName;
      assert.deepEqual([hangs.verdict, hangs.failure?.kind], ["catching", "timeout"], JSON.stringify(hangs));
    });

    if (fixture.filtered)
      define("the project's tests that its command leaves out give no lead", { group: fixture.name }, async () => {
        const red = (name) => ({ [fixture.path(name)]: fixture.equals(name, "price", 100, 90) });
        const files = { "AGENTS.md": agentsMd(fixture.filtered), ...fixture.files, ...red("slow"), ...red("ownmore") };
        const own = new Repo(files);
        fixture.prepare?.(own);
        own.write({ [source]: fixture.changed, ...red("slower") }).git("add", source, fixture.path("slower"));
        const { review, leads } = await own.json(["start", "staged", "--replay-seconds", "0", "--wait"]);
        assert.match(leads[0]?.summary ?? "", /ownmore/i);
        // Leads of one cause are shown as one, so the rest are read from the folder.
        assert.doesNotMatch(readFileSync(join(review, "leads.json"), "utf8"), /slow/i);
      });

    check("files", "the user's files are byte for byte the same afterwards, and no process is left", async () => {
      assert.deepEqual(fingerprint(repo.dir), untouched);
      await until(() => processesWith(repo.tmp).length === 0, "no process is left");
    });
  });
}
