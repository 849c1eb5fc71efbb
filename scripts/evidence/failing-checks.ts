// Makes leads of checks that fail on the diff and pass on the control. It needs the diff's tree alone, so the baseline
// can have the parent's meanwhile.

import { hash } from "../base/hash.ts";
import { listed } from "../base/text.ts";
import type { Check } from "../model/check.ts";
import type { Lead, NewLead } from "../model/lead.ts";
import { shapeOf, standingLeads } from "../model/lead.ts";
import type { Failure } from "../model/outcome.ts";
import type { Review } from "../model/review.ts";
import { RERUNS } from "../model/steadiness.ts";
import type { Decision, TestResult } from "../model/verdict.ts";
import type { CallOptions } from "../runs/call.ts";
import type { Ran } from "../runs/checks.ts";
import { runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import { suiteLimitMs } from "../runs/time-limits.ts";
import { addLeads, loadLeads, updateLeads } from "../store/leads.ts";
import type { Cause } from "./causes.ts";
import { causesOfChecks, likelyPlace } from "./causes.ts";
import { missingPackageAmong } from "./missing-package.ts";

/** A diff that turns a whole suite red needs no more to show it. */
const MAX_LEADS = 30;
const MAX_CONFIRMED = 8;

/** A check to try, and what its lead would say besides the two outcomes. */
export type Candidate = Pick<NewLead, "kind" | "check" | "summary"> & Partial<NewLead>;

const nameOf = ({ kind, check }: Candidate): string => `${kind} ${check.path} ${hash(JSON.stringify(check))}`;
const checkOf = (candidate: Candidate): Check => ({ ...candidate.check, name: nameOf(candidate) });
const optionsOf = (job: JobContext): CallOptions => ({ together: true, limitMs: suiteLimitMs(job.review) });

export interface Failing {
  lead: Lead;
  failure: Failure;
  logs: TestResult["logs"];
}

/** Stores the leads at once, grouped by the shape of their failures. */
export async function tryCandidates(job: JobContext, candidates: Candidate[]): Promise<Failing[]> {
  const { review } = job;
  const { diff } = review.trees;
  const known = loadLeads(review.folder).leads;
  const onDiff = await runChecks(job, diff, candidates.map(checkOf), optionsOf(job));
  const failed = candidates
    .flatMap((candidate) => {
      const { outcome, log } = onDiff.get(nameOf(candidate)) as Ran;
      return outcome.status === "failed" ? [{ candidate, failure: outcome.failure, log }] : [];
    })
    // The edited version of the test has already shown it.
    .filter(
      ({ candidate: { kind, check }, failure }) =>
        kind !== "old-test" ||
        !known.some((each) => each.kind === "suite" && each.check.path === check.path && each.diff === failure.message),
    )
    .slice(0, MAX_LEADS);
  const missing = await missingPackageAmong(
    review,
    failed.map(({ failure }) => failure),
  );
  const suspects = failed.filter(({ failure }) => !missing(failure));
  const onControl = await runChecks(
    job,
    diff,
    suspects.map(({ candidate }) => checkOf(candidate)),
    { ...optionsOf(job), control: true },
  );
  // A new test has no control. When it fails just as another does without the diff, the runner is at fault.
  const anyway = [...onControl.values()].map(({ outcome }) => outcome.status === "failed" && outcome.failure.message);
  const real = suspects.filter(
    ({ candidate, failure }) =>
      onControl.get(nameOf(candidate))?.outcome.status === "passed" &&
      !(candidate.check.isNew && anyway.includes(failure.message)),
  );
  const leads = addLeads(
    review.folder,
    real.map(({ candidate, failure }) => ({
      location: likelyPlace(review, `${failure.message}\n${failure.detail}`),
      parent: candidate.check.isNew ? "(the test is new)" : "passes",
      diff: failure.message,
      ...candidate,
      summary: candidate.summary + (failure.cases?.length ? ` (${listed(failure.cases, 4, "; ")})` : ""),
    })),
  );
  const found = real.map(({ candidate, failure, log }, at) => ({
    lead: leads[at] as Lead,
    failure,
    logs: { parent: onControl.get(nameOf(candidate))?.log, diff: log },
  }));
  regroup(review, found);
  return found;
}

/** Gives each lead its location, and leaves one lead for each cause. */
export async function explain(job: JobContext, found: Failing[]): Promise<void> {
  const failing = found.map(({ lead, failure }): [Check, Failure] => [checkOf(lead), failure]);
  const causes = await causesOfChecks(job, failing, optionsOf(job));
  for (const { lead } of found) {
    const { location, key } = causes.get(nameOf(lead)) as Cause;
    if (key || lead.kind !== "earlier") Object.assign(lead, { location, cause: key });
  }
  regroup(job.review, found);
}

function regroup({ folder }: Review, found: Failing[]): void {
  const fresh = found.map(({ lead }) => lead);
  const older = standingLeads(loadLeads(folder).leads).filter((lead) => !fresh.some(({ id }) => id === lead.id));
  const keyOf = (lead: Lead): string =>
    `${lead.kind} ${lead.kind === "earlier" ? lead.id : (lead.cause ?? shapeOf(lead.diff))}`;
  for (const lead of fresh) {
    const first = [...older, ...fresh].find((each) => keyOf(each) === keyOf(lead));
    lead.sameAs = first === lead ? undefined : first?.id;
  }
  updateLeads(folder, fresh);
}

/**
 * Reruns the leads that speak for a cause, as `verify` would, so that they are findings without it. The baseline must
 * have ended, since it may hold a port or a database.
 */
export async function confirm(job: JobContext, found: Failing[]): Promise<void> {
  const heads = found.filter(({ lead }) => !lead.sameAs).slice(0, MAX_CONFIRMED);
  let steady = heads;
  for (let round = 1; round <= RERUNS && steady.length > 0; round++) {
    const options = { ...optionsOf(job), together: round < RERUNS };
    const ran = await runChecks(
      job,
      job.review.trees.diff,
      steady.map(({ lead }) => checkOf(lead)),
      options,
    );
    steady = steady.filter(({ lead }) => ran.get(nameOf(lead))?.outcome.status === "failed");
  }
  for (const { lead, failure, logs } of heads) {
    const isSteady = steady.some((each) => each.lead === lead);
    const decision: Decision = isSteady
      ? { verdict: "catching", failure }
      : { verdict: "flaky", failure, reason: "it failed on the diff, and then passed there" };
    lead.result = { name: lead.id, ...decision, mutant: "none", logs, cause: lead.cause && lead.location };
    if (!isSteady) job.notes.push({ code: "suite-flaky", names: [lead.check.path || job.review.declared.command] });
  }
  const flaky = heads.filter((each) => !steady.includes(each)).map(({ lead }) => lead.id);
  const orphans = found.filter(({ lead }) => flaky.includes(lead.sameAs ?? ""));
  updateLeads(
    job.review.folder,
    heads.map(({ lead }) => lead),
  );
  if (orphans.length === 0) return;
  regroup(job.review, orphans);
  await confirm(job, orphans);
}
