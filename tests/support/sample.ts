// Runs a seeded few of a sweep of costly tests, and skips the rest by name. JIT_REVIEW_FULL=1 runs them all.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

/** Someone who asks for tests by name wants them to run. */
export const FULL =
  process.env.JIT_REVIEW_FULL === "1" || process.execArgv.some((flag) => flag.startsWith("--test-name-pattern"));

const { stdout: code } = spawnSync("git", ["rev-parse", "HEAD:scripts", "HEAD:tests"], {
  cwd: new URL(".", import.meta.url),
  encoding: "utf8",
});

/** Each change to the code draws anew, so that every test gets its turn, and the same code gets the same checks. */
export const SEED = process.env.JIT_REVIEW_SEED || createHash("sha1").update(code).digest("hex").slice(0, 12);

/** A number that depends only on the seed and the name. */
export const seeded = (name) => createHash("sha1").update(`${SEED}\n${name}`).digest().readUInt32BE();

/**
 * Returns a stand-in for `test`. Of all the tests that it defines, `count` run; a fraction is the chance of one more. Tests with the same `group` option are
 * drawn together and count as one. Define them all with no `await` in between.
 */
export function sample(count) {
  const groups = new Set();
  const isDrawn = (group) => {
    const place = [...groups].filter((other) => seeded(other) < seeded(group)).length;
    return place + seeded(`chance ${group}`) / 2 ** 32 < count;
  };
  return (title, ...rest) => {
    const body = rest.pop();
    const { group = title, ...options } = rest[0] ?? {};
    if (!options.skip) groups.add(group);
    test(title, options, async (t) => {
      // Lets the rest of the file define its tests first.
      await setImmediate();
      if (FULL || isDrawn(group)) await body(t);
      else t.skip(`not drawn by seed ${SEED}; JIT_REVIEW_FULL=1 runs it`);
    });
  };
}
