// How a step has the worker do a job, and what it shows when that takes too long.

import { readJson } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import { Stop } from "../base/stop.ts";
import type { InputOf, JobKind, ValueOf } from "../jobs/list.ts";
import { currentLeads, type Leads, shownLead } from "../model/lead.ts";
import type { Results, Started } from "../model/review.ts";
import { renderLeads } from "../render/leads.ts";
import { showProgress } from "../render/terminal.ts";
import { renderVerdicts } from "../render/verdicts.ts";
import { loadLeads, takeUnshown } from "../store/leads.ts";
import { load } from "../store/state.ts";
import type { Wait } from "../worker/await.ts";
import { awaitResult } from "../worker/await.ts";
import { type JobResult, jobOf, queued, resultFile } from "../worker/job.ts";

export function ask<Kind extends JobKind>(
  review: string,
  kind: Kind,
  input: InputOf<Kind>,
  deadline: number,
  wait: Omit<Wait<ValueOf<Kind>>, "deadline"> = {},
): Promise<ValueOf<Kind>> {
  return awaitResult(review, jobOf(kind, input), { ...wait, deadline, onProgress: showProgress });
}

/** Gives undefined in place of the stop that says the work is still running. */
export function unlessRunning<T>(waiting: Promise<T>): Promise<T | undefined> {
  return waiting.catch((error: unknown) => {
    if (error instanceof Stop && error.kind === "stillRunning") return undefined;
    throw error;
  });
}

/** Waits until the search for leads has come this far, or what it has found so far `willDo`. */
export async function awaitLeads(
  { folder }: Started,
  found: "quick" | "all",
  deadline: number,
  willDo?: (sofar: Leads) => boolean,
): Promise<void> {
  const sooner = (): true | undefined => {
    const sofar = loadLeads(folder);
    return [found, "all"].includes(sofar.found ?? "") || willDo?.(sofar) || undefined;
  };
  if (!sooner()) await ask(folder, "leads", {}, deadline, { sooner });
}

/** Waits for the probes and the plan that steps have answered early. Their worker may have been ended since. */
export async function awaitProofs(
  { folder }: Started,
  deadline: number,
  until: "proven" | "done" = "proven",
  kinds: JobKind[] = ["probe", "verify"],
): Promise<void> {
  for (const job of queued(folder).filter(({ kind }) => kinds.some((each) => each === kind))) {
    const sooner = (): true | undefined => !queued(folder).some(({ key }) => key === job.key) || undefined;
    await awaitResult(folder, job, { deadline, until, sooner, onProgress: showProgress });
  }
}

/** Adds all that is known so far to the stop that says the work is still running. */
export function withWhatIsKnown(stop: Stop): Stop {
  const folder = stop.detail.review as string;
  const verifying = queued(folder).find(({ kind }) => kind === "verify");
  const results = verifying
    ? readJson<JobResult<Results>>(resultFile(folder, verifying.key))?.value
    : load(folder, "results");
  takeUnshown(folder);
  const known = masked({ tests: results?.tests ?? [], leads: currentLeads(loadLeads(folder).leads).map(shownLead) });
  const message = [stop.detail.message, renderVerdicts(known.tests), renderLeads(known.leads, "Leads so far:")];
  return new Stop(stop.kind, { ...stop.detail, ...known, message: message.filter(Boolean).join("\n") });
}
