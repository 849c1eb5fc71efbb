// How a step has the worker do a job.

import { Stop } from "../base/stop.ts";
import type { InputOf, JobKind, ValueOf } from "../jobs/list.ts";
import type { Leads } from "../model/lead.ts";
import type { Started } from "../model/review.ts";
import { showProgress } from "../render/terminal.ts";
import { loadLeads } from "../store/leads.ts";
import type { Wait } from "../worker/await.ts";
import { awaitResult } from "../worker/await.ts";
import { jobOf } from "../worker/job.ts";

export function ask<Kind extends JobKind>(
  review: string,
  kind: Kind,
  input: InputOf<Kind>,
  deadline: number,
  sooner?: Wait<ValueOf<Kind>>["sooner"],
): Promise<ValueOf<Kind>> {
  return awaitResult(review, jobOf(kind, input), { deadline, sooner, onProgress: showProgress });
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
  { folder, seeksLeads }: Started,
  found: "quick" | "all",
  deadline: number,
  willDo?: (sofar: Leads) => boolean,
): Promise<void> {
  const isThere = (): true | undefined => {
    const sofar = loadLeads(folder);
    return [found, "all"].includes(sofar.found ?? "") || willDo?.(sofar) || undefined;
  };
  if (seeksLeads && !isThere()) await ask(folder, "leads", {}, deadline, isThere);
}
