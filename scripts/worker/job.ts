// A job is the part of a step that runs the user's code. These are the files through which step and worker talk.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { entryAt, pathsIn } from "../base/disk.ts";
import { replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { readJson } from "../base/read.ts";
import type { StopDetail, StopKind } from "../base/stop.ts";

/** These run beside the others, from `start` on. */
export const BACKGROUND: readonly string[] = ["baseline", "leads"];

export interface Job {
  kind: string;
  /** Two calls with one key are the same job: the second picks up the first's work. */
  key: string;
  input: unknown;
}

export interface JobResult {
  key: string;
  value?: unknown;
  stop?: { kind: StopKind; detail: StopDetail };
}

export const jobFile = (review: string, key: string): string => join(review, "queue", `${key}.json`);
export const resultFile = (review: string, kind: string): string => join(review, "jobs", `${kind}-result.json`);
export const journalFile = (review: string, kind: string): string => join(review, "jobs", `${kind}-runs.json`);
export const progressFile = (review: string, kind: string): string => join(review, "jobs", `${kind}-progress.txt`);
export const workerLog = (review: string): string => join(review, "logs", "worker.log");

/** How long the step waits is no part of the key, so that a second call with other flags picks the work up. */
export function jobOf(kind: string, input: unknown): Job {
  return { kind, input, key: `${kind}-${hash(JSON.stringify({ ...(input as object), early: undefined }))}` };
}

export function enqueue(review: string, job: Job): void {
  if (!existsSync(jobFile(review, job.key))) replaceFile(jobFile(review, job.key), JSON.stringify(job));
}

/** The jobs that have no result yet, oldest first. */
export function queued(review: string): Job[] {
  const files = pathsIn(join(review, "queue")).filter((path) => path.endsWith(".json"));
  return files
    .sort((one, other) => (entryAt(one)?.mtimeMs ?? 0) - (entryAt(other)?.mtimeMs ?? 0))
    .flatMap((path) => readJson<Job>(path) ?? []);
}
