// Runs the whole declared command on the diff. Only its word says whether the project's own tests fail there.

import { confirm, explain, type Failing, tryCandidates } from "../evidence/failing-checks.ts";
import { suiteTest, wholeSuite } from "../evidence/suite.ts";
import { runSuite } from "../evidence/suite-result.ts";
import { fileOf } from "../model/check.ts";
import { currentLeads, type Lead } from "../model/lead.ts";
import type { JobContext } from "../runs/job-context.ts";
import { inSuite } from "../runs/selection.ts";
import { changeLeads, loadLeads, updateLeads } from "../store/leads.ts";

/** `found` are the leads that the related tests gave, and that are not proven yet. */
export async function searchSuite(job: JobContext, found: Failing[] = []): Promise<void> {
  const { review } = job;
  const { folder, trees } = review;
  const { failure, ...suite } = await runSuite(job, trees.diff);
  const suiteLeads = (): Lead[] => loadLeads(folder).leads.filter(({ kind }) => kind === "suite");
  const holds = (): boolean => currentLeads(suiteLeads()).some(({ result }) => result?.verdict === "catching");
  const search = async (...candidates: Parameters<typeof tryCandidates>[1]): Promise<void> => {
    const more = await tryCandidates(job, candidates);
    await explain(job, more);
    await confirm(job, more);
  };
  if (failure) {
    await confirm(job, found);
    const blamed = [...new Set(failure.files)].filter(
      (path) => !suiteLeads().some(({ check }) => fileOf(check) === path),
    );
    await search(...inSuite(job.followed(trees.diff), blamed).map(suiteTest));
    // Where no file fails by itself, the command as a whole is the lead.
    if (currentLeads(suiteLeads()).length === 0 && job.baseline?.status === "green") await search(wholeSuite(review));
    if (!holds() && currentLeads(suiteLeads()).length > 0) suite.status = "flaky";
  } else {
    const result = {
      verdict: "passing",
      reason: "the declared command passes on the diff",
      mutant: "none",
      logs: {},
    } as const;
    updateLeads(
      folder,
      suiteLeads().map((lead) => ({ ...lead, result: { name: lead.id, ...result } })),
    );
  }
  changeLeads(folder, (all) => Object.assign(all, { suite }));
}

/** For a gate, which runs even a suite that was too slow for the search for leads. */
export async function suiteJob(job: JobContext): Promise<true> {
  await job.stage("the project's suite", () => searchSuite(job));
  return true;
}
