// Tries fixes in the diff's tree: the test must pass with its fix, and the related tests stay green.

import { count, listed } from "../../base/text.ts";
import { relatedTests } from "../../evidence/related-tests.ts";
import { PrivateRepository } from "../../git/private-repository.ts";
import type { Check } from "../../model/check.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { RERUNS } from "../../model/steadiness.ts";
import type { TriedFix } from "../../model/verdict.ts";
import type { CallOptions } from "../../runs/call.ts";
import { runCheck, runChecks } from "../../runs/checks.ts";
import type { JobContext } from "../../runs/job-context.ts";
import { inSuite } from "../../runs/selection.ts";
import { suiteLimitMs } from "../../runs/time-limits.ts";
import { mutate } from "../../trees/mutant.ts";
import type { Overlay } from "../../trees/overlay.ts";

const MAX_RELATED = 40;
/** What a test file costs at least when it is run by name. */
const FILE_MS = 500;

/** Tests that share a fix share its run of the related tests. */
export function fixTrier(job: JobContext): (test: PlannedTest) => Promise<TriedFix> {
  const known = new Map<string, TriedFix>();
  return async (test) => {
    const tree = job.review.trees.diff;
    const { overlay, problems } = mutate(tree, test.fix ?? []);
    if (problems.length > 0) return { verified: false, reason: "the fix no longer fits the code" };
    for (let run = 0; run <= RERUNS; run++) {
      const { outcome } = await runCheck(job, tree, test, { overlay });
      if (outcome.status === "passed") continue;
      const how = outcome.status !== "failed" ? "does not run" : run > 0 ? "fails now and then" : "still fails";
      const message = outcome.status === "failed" ? `: ${outcome.failure.message}` : "";
      return { verified: false, reason: `the fix does not help: the test ${how} with it${message}` };
    }
    const key = JSON.stringify(test.fix);
    const tried = known.get(key) ?? (await keepsRelatedGreen(job, overlay));
    known.set(key, tried);
    return tried;
  };
}

async function keepsRelatedGreen(job: JobContext, overlay: Overlay): Promise<TriedFix> {
  const { review } = job;
  const tree = review.trees.diff;
  if (!review.suite)
    return { verified: true, reason: "the test passes with it; under --no-suite no test of the project ran" };
  const privateRepo = new PrivateRepository(review.repository, review.folder);
  const near = await relatedTests(privateRepo, review.commits, review.files, [...overlay.keys()]);
  const found = inSuite(job.followed(tree), near).slice(0, MAX_RELATED);
  const { baseline } = job;
  const isSuiteQuicker = found.length > 10 && baseline?.status === "green" && baseline.ms < found.length * FILE_MS;
  const related = isSuiteQuicker ? [] : found;
  // Where no test is known to be related, any may be.
  const checks = (related.length > 0 ? related : [""]).map(
    (path): Check => ({ name: path || review.declared.command, path }),
  );
  const run = async (some: Check[], options: CallOptions): Promise<(check: Check) => Outcome> => {
    const ran = await runChecks(job, tree, some, { together: true, limitMs: suiteLimitMs(review), ...options });
    return ({ name }) => ran.get(name)?.outcome as Outcome;
  };

  const fixed = await run(checks, { overlay });
  const red = checks.filter((check) => fixed(check).status !== "passed");
  const unfixed = await run(red, {});
  const suspects = red.filter((check) => isWorse(fixed(check), unfixed(check)));
  // A test that fails by chance is not the fix's doing.
  const again = await run(suspects, { overlay, alone: true });
  const broken = suspects.filter((check) => isWorse(again(check), unfixed(check)));
  const names = (some: Check[]): string => listed(some.map(({ name }) => name));
  if (broken.length > 0)
    return { verified: false, reason: `the test passes with the fix, but that breaks ${names(broken)}` };
  const anyway = red.filter((check) => unfixed(check).status === "failed");
  const what = related.length > 0 ? count(related.length, "related test file") : "the project's suite";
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
