// One review that shows a layout to be sound: each side runs its own code, and the user's files stay as they are.

import assert from "node:assert/strict";
import { fingerprint, planOf } from "./repo.ts";

/**
 * Stages `changed` as `source`, and verifies two tests given by path. The first must catch the change. The second
 * must kill a mutant of the same size, `n * 2` to `n * 3`, which a stale build or cache would hide.
 */
export async function catchesAndKills(repo, source, changed, tests, { start = [], afterChange = "" } = {}) {
  repo.write({ [source]: changed }).git("add", source);
  if (afterChange) repo.sh(afterChange);
  const before = fingerprint(repo.dir);
  const [catches, hardens] = Object.entries(tests).map(([path, code]) => ({ path, code }));
  const mutant = { file: source, find: "n * 2", replace: "n * 3" };
  const plan = planOf(`${source}:1`, [
    { name: "catches", ...catches },
    { name: "hardens", ...hardens, mutant },
  ]);
  const { verdicts, tests: results } = await repo.verify(await repo.start("staged", ...start), plan);
  assert.deepEqual(verdicts, { catches: "catching", hardens: "hardening" }, JSON.stringify(results));
  assert.deepEqual(fingerprint(repo.dir), before);
}
