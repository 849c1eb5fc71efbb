// A job is the part of a step that runs the user's code. These are the files through which step and worker talk.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { entryAt, pathsIn } from "../base/disk.ts";
import { remove, replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { readJson } from "../base/read.ts";
import type { StopDetail, StopKind } from "../base/stop.ts";
import type { Milestone } from "../model/milestone.ts";

/** These run from `start` on, in this order. */
export const BACKGROUND: readonly string[] = ["baseline", "leads"];

export interface Job {
  kind: string;
  /** Two calls with one key are the same job: the second picks up the first's work. */
  key: string;
  input: unknown;
}

/** What a job has found so far. */
export interface JobResult<Value = unknown> {
  milestone: Milestone;
  value?: Value;
  stop?: { kind: StopKind; detail: StopDetail };
}

export interface Progress {
  text: string;
  /** About when that will be done, on the clock of `Date.now`. */
  endsAt?: number;
}

export const jobFile = (review: string, key: string): string => join(review, "queue", `${key}.json`);
export const resultFile = (review: string, key: string): string => join(review, "results", `${key}.json`);
export const progressFile = (review: string, key: string): string => join(review, "progress", `${key}.json`);
export const workerLog = (review: string): string => join(review, "logs", "worker.log");

export function jobOf(kind: string, input: unknown): Job {
  return { kind, input, key: `${kind}-${hash(JSON.stringify(input))}` };
}

export function enqueue(review: string, job: Job): void {
  if (!existsSync(jobFile(review, job.key))) replaceFile(jobFile(review, job.key), JSON.stringify(job));
}

/** Takes the other jobs of this one's kind off the queue, with their results. Those under way stop at their next run. */
export function replaceOthers(review: string, { kind, key }: Job): void {
  for (const path of ["queue", "results"].flatMap((folder) => pathsIn(join(review, folder))))
    if (basename(path).startsWith(`${kind}-`) && !basename(path).startsWith(key) && path.endsWith(".json"))
      remove(path);
}

/** The jobs that have not ended, oldest first. */
export function queued(review: string): Job[] {
  const files = pathsIn(join(review, "queue")).filter((path) => path.endsWith(".json"));
  return files
    .sort((one, other) => (entryAt(one)?.mtimeMs ?? 0) - (entryAt(other)?.mtimeMs ?? 0))
    .flatMap((path) => readJson<Job>(path) ?? []);
}
