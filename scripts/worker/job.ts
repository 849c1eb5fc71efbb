// A job is the part of a step that runs the user's code. These are the files through which step and worker talk.

import { join } from "node:path";
import type { StopDetail, StopKind } from "../base/stop.ts";

export type JobKind = "baseline" | "verify" | "probe" | "reproduce" | "recheck" | "try-save";

export interface Job<Input = unknown> {
  kind: JobKind;
  /** Two calls with one key are the same job: the second picks up the first's work. */
  key: string;
  input: Input;
  /** The id of the step's process. */
  starter: number;
}

export interface JobResult {
  key: string;
  value?: unknown;
  stop?: { kind: StopKind; detail: StopDetail };
}

export const jobFile = (review: string, key: string): string => join(review, "jobs", `${key}.json`);
export const resultFile = (review: string, kind: JobKind): string => join(review, "jobs", `${kind}-result.json`);
export const journalFile = (review: string, kind: JobKind): string => join(review, "jobs", `${kind}-journal.json`);
export const progressFile = (review: string): string => join(review, "jobs", "progress.txt");
export const workerLog = (review: string): string => join(review, "logs", "worker.log");
