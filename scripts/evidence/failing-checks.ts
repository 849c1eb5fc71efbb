// Makes leads of checks that fail on the diff and pass on the control. That needs the diff's tree alone, so the baseline
// can have the parent's meanwhile.

import { entryAt } from "../base/disk.ts";
import { listed } from "../base/text.ts";
import { fileOf } from "../model/check.ts";
import type { Lead, NewLead } from "../model/lead.ts";
import { currentLeads, isWithdrawn, shapeOf } from "../model/lead.ts";
import type { Failure } from "../model/outcome.ts";
import type { Review } from "../model/review.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { RunOptions } from "../runs/kept.ts";
import { suiteLimitMs } from "../runs/time-limits.ts";
import { addLeads, loadLeads, updateLeads } from "../store/leads.ts";
import { asBuilt } from "../trees/reset.ts";
import { causesOfChecks } from "./causes.ts";
import { likelyPlace } from "./likely-place.ts";
import { missingPackageAmong } from "./missing-package.ts";
import { proveLeads } from "./prove-leads.ts";
import { Reruns, trialOf } from "./reruns.ts";

/** A diff that turns a whole suite red needs no more to show it. */
const MAX_LEADS = 30;

/** A check to try, and what its lead would say besides the two outcomes. */
export type Candidate = Pick<NewLead, "kind" | "check" | "summary"> & Partial<NewLead>;

export const suiteOptions = (job: JobContext): RunOptions => ({ together: true, limitMs: suiteLimitMs(job.review) });

/** Whether the parent lacks what the check tests, or the test itself. */
export function isNew({ trees }: Review, { check, promise }: Pick<NewLead, "check" | "promise">): boolean {
  return Boolean(promise) || (check.kind === "project-test" && !entryAt(asBuilt(trees.parent, check.path)));
}

export interface Failing {
  lead: Lead;
  failure: Failure;
}

/** Stores the leads at once, grouped by the shape of their failures. */
export async function tryCandidates(job: JobContext, candidates: Candidate[]): Promise<Failing[]> {
  const { review } = job;
  const reruns = new Reruns(job, suiteOptions(job));
  const known = loadLeads(review.folder).leads;
  const trials = candidates.map((candidate) => ({
    ...trialOf(candidate.check, { isNew: isNew(review, candidate) }),
    candidate,
  }));
  const onDiff = await reruns.run("diff", trials);
  const failed = trials
    .flatMap((trial) => {
      const outcome = onDiff.get(trial.check)?.outcome;
      return outcome?.status === "failed" ? [{ ...trial, failure: outcome.failure }] : [];
    })
    // The edited version of the test has already shown it.
    .filter(
      ({ candidate, check, failure }) =>
        candidate.kind !== "old-test" ||
        !known.some(
          (each) => each.kind === "suite" && fileOf(each.check) === fileOf(check) && each.diff === failure.message,
        ),
    )
    .slice(0, MAX_LEADS);
  const missing = await missingPackageAmong(
    review,
    failed.map(({ failure }) => failure),
  );
  const suspects = failed.filter(({ failure }) => !missing(failure));
  const onControl = await reruns.run("diff", suspects, { control: true });
  const real = suspects.filter((each) => each.isNew || onControl.get(each.check)?.outcome.status === "passed");
  const leads = addLeads(
    review.folder,
    real.map(({ candidate, failure, isNew: hasNoParent }) => ({
      ...likelyPlace(review.files, `${failure.message}\n${failure.detail}`),
      parent: hasNoParent ? "(the test is new)" : "passes",
      diff: failure.message,
      ...candidate,
      summary: candidate.summary + (failure.cases?.length ? ` (${listed(failure.cases, 4, "; ")})` : ""),
    })),
  );
  const found = real.map(({ failure }, at) => ({ lead: leads[at] as Lead, failure }));
  regroup(review, found);
  return found;
}

/** Gives each lead its location, and leaves one lead for each cause. */
export async function explain(job: JobContext, found: Failing[]): Promise<void> {
  const failing = found.map(({ lead, failure }): [Lead["check"], Failure] => [lead.check, failure]);
  const causes = await causesOfChecks(job, failing, suiteOptions(job));
  for (const { lead } of found) {
    const { key, ...place } = causes.get(lead.check) ?? {};
    if (key || lead.kind !== "earlier") Object.assign(lead, { fileOnly: undefined }, place, { cause: key });
  }
  regroup(job.review, found);
}

function regroup({ folder }: Review, found: Failing[]): void {
  const fresh = found.map(({ lead }) => lead);
  const older = currentLeads(loadLeads(folder).leads).filter((lead) => !fresh.some(({ id }) => id === lead.id));
  const keyOf = (lead: Lead): string =>
    `${lead.kind} ${lead.kind === "earlier" ? lead.id : (lead.cause ?? shapeOf(lead.diff))}`;
  for (const lead of fresh) {
    const first = [...older, ...fresh].find((each) => keyOf(each) === keyOf(lead) && !isWithdrawn(each));
    lead.sameAs = first === lead ? undefined : first?.id;
  }
  updateLeads(folder, fresh);
}

/** Proves the leads that speak for a cause. The baseline must have ended, since it may hold a port or a database. */
export async function confirm(job: JobContext, found: Failing[]): Promise<void> {
  const heads = found.map(({ lead }) => lead).filter(({ sameAs }) => !sameAs);
  await proveLeads(job, heads, suiteOptions(job), (lead) => isNew(job.review, lead));
  const flaky = heads.filter(({ result }) => result?.verdict !== "catching").map(({ id }) => id);
  const orphans = found.filter(({ lead }) => flaky.includes(lead.sameAs ?? ""));
  if (orphans.length === 0) return;
  const [first, ...rest] = orphans.map(({ lead }) => lead) as [Lead, ...Lead[]];
  first.sameAs = undefined;
  for (const lead of rest) lead.sameAs = first.id;
  updateLeads(job.review.folder, [first, ...rest]);
  await confirm(job, orphans);
}
