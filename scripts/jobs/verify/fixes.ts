// Tries fixes in the diff's tree: the test must pass with its fix, and the related tests stay green.

import { count, listed } from "../../base/text.ts";
import { suiteOptions } from "../../evidence/failing-checks.ts";
import { graphOf } from "../../evidence/import-graph.ts";
import { testsNear } from "../../evidence/related-tests.ts";
import { runUntilFailing } from "../../evidence/reruns.ts";
import { suiteTest, wholeSuite } from "../../evidence/suite.ts";
import { type Check, fileOf } from "../../model/check.ts";
import type { Failure, Outcome } from "../../model/outcome.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import type { TriedFix } from "../../model/verdict.ts";
import { runCheck, runChecks } from "../../runs/checks.ts";
import type { JobContext } from "../../runs/job-context.ts";
import type { RunOptions } from "../../runs/kept.ts";
import { inSuite } from "../../runs/selection.ts";
import { mutate } from "../../trees/mutant.ts";
import type { Overlay } from "../../trees/overlay.ts";

const MAX_RELATED = 40;
/** What a test file costs at least when it is run by name. */
const FILE_MS = 500;

/** Undefined for a test with no fix. */
export async function tryFixes(job: JobContext, { check, fix }: PlannedTest): Promise<TriedFix | undefined> {
  if (!fix) return undefined;
  const tree = job.review.trees.diff;
  const { overlay, problems } = mutate(tree, fix);
  if (problems.length > 0) return { verified: false, reason: "the fix no longer fits the code" };
  return job.stage("fixes", async () => {
    const outcomes = (await runUntilFailing(job, tree, [check], { overlay })).get(check) ?? [];
    const last = outcomes.at(-1);
    if (last?.status === "passed") return keepsRelatedGreen(job, overlay);
    const how = last?.status !== "failed" ? "does not run" : outcomes.length > 1 ? "fails now and then" : "still fails";
    const message = last?.status === "failed" ? `: ${last.failure.message}` : "";
    return { verified: false, reason: `the fix does not help: the test ${how} with it${message}` };
  });
}

/**
 * Whether a promise was broken before this diff. A test of new code may fail in the same words on a parent that lacks
 * the code, so in a changed file the fix has to mend the parent too.
 */
export async function isOldBug(
  job: JobContext,
  { check, risk, fix = [] }: PlannedTest,
  failure: Failure,
): Promise<boolean> {
  const { trees, changed } = job.review;
  const onParent = async (overlay?: Overlay): Promise<Outcome> =>
    (await job.stage("fixes", () => runCheck(job, trees.parent, check, { overlay }))).outcome;
  const outcome = await onParent();
  if (outcome.status !== "failed" || failure.kind === "load" || outcome.failure.message !== failure.message)
    return false;
  if (![risk.location, ...fix].some(({ file }) => changed.includes(file))) return true;
  const { overlay } = mutate(trees.parent, fix);
  return overlay.size > 0 && (await onParent(overlay)).status === "passed";
}

async function keepsRelatedGreen(job: JobContext, overlay: Overlay): Promise<TriedFix> {
  const { review, baseline } = job;
  const tree = review.trees.diff;
  if (!review.suite)
    return { verified: true, reason: "the test passes with it; under --no-suite no test of the project ran" };
  const found = inSuite(job.followed(tree), testsNear(await graphOf(review), [...overlay.keys()])).slice(
    0,
    MAX_RELATED,
  );
  const isSuiteQuicker = found.length > 10 && baseline?.status === "green" && baseline.ms < found.length * FILE_MS;
  const related = isSuiteQuicker ? [] : found;
  // Where no test is known to be related, any may be.
  const checks = (related.length > 0 ? related.map(suiteTest) : [wholeSuite(review)]).map(({ check }) => check);
  const run = async (some: Check[], options: RunOptions): Promise<(check: Check) => Outcome> => {
    const ran = await runChecks(job, tree, some, { ...suiteOptions(job), ...options });
    return (check) => ran.get(check)?.outcome as Outcome;
  };

  const fixed = await run(checks, { overlay });
  const red = checks.filter((check) => fixed(check).status !== "passed");
  const unfixed = await run(red, {});
  const suspects = red.filter((check) => isWorse(fixed(check), unfixed(check)));
  // A test that fails by chance is not the fix's doing.
  const again = await run(suspects, { overlay, alone: true, purpose: "alone" });
  const broken = suspects.filter((check) => isWorse(again(check), unfixed(check)));
  const names = (some: Check[]): string => listed(some.map((check) => fileOf(check) || review.declared.command));
  if (broken.length > 0)
    return { verified: false, reason: `the test passes with the fix, but that breaks ${names(broken)}` };
  const anyway = red.filter((check) => unfixed(check).status === "failed");
  const ran = checks.filter((check) => ["passed", "failed"].includes(fixed(check).status));
  const what = related.length > 0 ? count(ran.length, "related test file") : "the project's suite";
  const but = anyway.length > 0 ? ` (failing without it too: ${names(anyway)})` : "";
  return { verified: true, reason: `the test passes with it, and it breaks nothing in ${what}${but}` };
}

/** A file that is red either way may still have lost another case. */
function isWorse(fixed: Outcome, unfixed: Outcome): boolean {
  if (unfixed.status !== "failed" || fixed.status !== "failed")
    return unfixed.status === "passed" && fixed.status !== "passed";
  const blamed = ({ cases = [], files = [] }: typeof fixed.failure): string[] => [...cases, ...files];
  return blamed(fixed.failure).some((each) => !blamed(unfixed.failure).includes(each));
}
