// Gives leads of any kind all their runs, and stores what came of them.

import type { Lead } from "../model/lead.ts";
import { type Decision, decide } from "../model/verdict.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { RunOptions } from "../runs/kept.ts";
import { updateLeads } from "../store/leads.ts";
import { Reruns, trialOf } from "./reruns.ts";

const NO_DIFFERENCE: Decision = { verdict: "passing", reason: "further runs showed that the parent varies there too" };

export async function proveLeads(
  job: JobContext,
  leads: Lead[],
  options: RunOptions = {},
  isNew: (lead: Lead) => boolean = () => false,
): Promise<void> {
  const reruns = new Reruns(job, options);
  const trials = leads.map((lead) => trialOf(lead.check, { isNew: isNew(lead) }));
  await reruns.first(trials);
  await reruns.prove(trials);
  for (const [at, trial] of trials.entries()) {
    const decision = decide(trial, () => undefined);
    const [lead, { logs }] = [leads[at] as Lead, trial];
    lead.result = { name: lead.id, ...(decision === "unproven" ? NO_DIFFERENCE : decision), mutant: "none", logs };
  }
  updateLeads(job.review.folder, leads);
}
