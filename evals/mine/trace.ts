// Runs a fix's test back through history, to the commit that made it fail.

import type { Commit, Hint } from "./history.ts";
import { passes, type Ran, WHOLE_FILE } from "./tree.ts";

export const DROPS = {
  "passes-before": "the test passes before the fix",
  "fails-after": "the test fails after the fix",
  "new-feature": "the test is of something that the commit adds",
  "does-not-build": "the test does not build or load",
  flaky: "the test is flaky",
  "always-failed": "the test fails as far back as history goes",
  "same-commit": "another fix leads to the same commit",
} as const;
export type Drop = keyof typeof DROPS;

export interface Found {
  kind: "regression" | "new-code";
  parent: string;
  diff: string;
  cases: string[];
}

export interface Search {
  fix: Commit;
  /** The first-parent history before the fix, the newest first. */
  line: string[];
  hints: Hint[];
  reruns: number;
  /** Runs the fix's test on a commit. A later round is a run of its own. */
  run(commit: string, cases?: string[], round?: number): Promise<Ran>;
}

type State = "passes" | "fails" | "missing" | "broken";

const MISSING =
  /is not (a function|a constructor|defined)|Cannot find (module|package)|(not provide an|no) export|Named export|No module named|cannot import name|(?<!'NoneType' object )has no attribute|unexpected keyword|undefined: |undefined \(type|unknown field|no such (command|option)|unknown (command|option|flag)|unrecognized arguments/i;
/** That a helper of the tests is missing says nothing of the code. */
const TEST_HELPER = /(named|from|module) '(tests?\b|[^']*helpers?\b)/;
/** How much further back each step goes, until the test no longer fails. */
const STRIDE = 4;

/** Unless it `goesFar`, it gives up with `undefined` where the hints lead nowhere. */
export async function trace(search: Search, goesFar: boolean): Promise<Found | Drop | undefined> {
  const { fix, line, hints, run } = search;
  const before = await run(fix.parent);
  let cases = before.failed;
  if (cases.length === 0) return "passes-before";
  if (before.kind === "load" && !goesFar) return undefined;
  const isNew = before.kind === "load" || MISSING.test(before.message ?? "");
  const ranAt = (at: number): Promise<Ran> => (at === 0 ? Promise.resolve(before) : run(line[at] as string, cases));
  const stateAt = async (at: number): Promise<State> => {
    const ran = await ranAt(at);
    if (cases.some((name) => passes(ran, name))) return "passes";
    if (ran.message === before.message) return "fails";
    if (TEST_HELPER.test(ran.message ?? "")) return "broken";
    if (MISSING.test(ran.message ?? "")) return "missing";
    return ran.kind === "load" || (ran.failed.includes(WHOLE_FILE) && !cases.includes(WHOLE_FILE)) ? "broken" : "fails";
  };

  // The test fails at `bad`. At `good`, which is older, it passes or its code is missing.
  let bad = 0;
  let good: number | undefined;
  for (const { commit } of hints) {
    const at = line.indexOf(commit) + 1;
    const state = await stateAt(at);
    if (state === "passes" || (state === "missing" && goesFar)) good = at;
    if (good !== undefined) break;
    if (state === "fails") bad = Math.max(bad, at);
  }
  if (good === undefined && !goesFar) return undefined;
  const after = await run(fix.id, cases);
  cases = cases.filter((name) => passes(after, name));
  if (cases.length === 0) return after.kind === "load" ? "does-not-build" : "fails-after";
  if (good === undefined && isNew) return "new-feature";
  if (good !== undefined && (bad >= good || (await stateAt(good)) === "fails")) bad = 0;
  if (good !== undefined && (await stateAt(good)) === "fails") good = undefined;
  for (let step = 1, at = bad; good === undefined; step *= STRIDE) {
    if (at === line.length - 1) return at === bad ? "always-failed" : "does-not-build";
    at = Math.min(at + step, line.length - 1);
    const state = await stateAt(at);
    if (state === "fails") bad = at;
    else if (state !== "broken") good = at;
  }

  // As `git bisect` does, with `skip` for what does not build. The hinted commit is tried before any halving.
  const skipped = new Set<number>();
  for (let isFirst = true; good - bad > 1; isFirst = false) {
    const open: number[] = Array.from({ length: good - bad - 1 }, (_, at) => bad + 1 + at).filter(
      (at) => !skipped.has(at),
    );
    const at: number | undefined = open.at(isFirst ? -1 : open.length >> 1);
    if (at === undefined || skipped.size > STRIDE) return "does-not-build";
    const state = await stateAt(at);
    if (state === "broken") skipped.add(at);
    else if (state === "fails") bad = at;
    else good = at;
  }

  const [parent = "", diff = ""] = [line[good], line[bad]];
  const onParent = await ranAt(good);
  const kind = (await stateAt(good)) === "passes" ? "regression" : "new-code";
  if (kind === "new-code" && isNew) return "new-feature";
  const shown = kind === "regression" ? cases.filter((name) => passes(onParent, name)) : cases;
  // One side after the other: taking turns would be in step with a test that fails every second time.
  for (const commit of [diff, kind === "regression" ? parent : fix.id])
    for (let round = 1; round <= search.reruns; round++) {
      const again = await run(commit, cases, round);
      if (shown.some((name) => passes(again, name) === (commit === diff))) return "flaky";
    }
  return { kind, parent, diff, cases: shown };
}
