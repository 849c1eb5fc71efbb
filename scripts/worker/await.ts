// The step's side of a job: starts the review's worker when there is none, and waits as long as it may.

import { existsSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { remove, replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { shipped } from "../base/home.ts";
import { detach, type Identity, identify, isRunning, killGroup, MARK } from "../base/processes.ts";
import { readJson, readText } from "../base/read.ts";
import { noVerdict, Stop } from "../base/stop.ts";
import { showProgress } from "../render/terminal.ts";
import type { Waiting } from "../steps/step.ts";
import { lacksOutline, notAReview } from "../store/folder.ts";
import { endWorker } from "./groups.ts";
import { type Job, type JobKind, type JobResult, jobFile, progressFile, resultFile, workerLog } from "./job.ts";
import { lockHolder } from "./lock.ts";

const POLL_MS = 10;
/** The worker's health and progress are looked at less often than its result, to leave the processor to the tests. */
const POLLS_A_LOOK = 20;
/** A little under the promised 100 s, which includes printing. */
export const STEP_SECONDS = 98;
/** A worker that ends without a result was killed, or lost the lock to a rival. */
const MAX_STARTS = 5;
const SIGNALS = ["SIGINT", "SIGTERM"] as const;

const early = new Map<string, Identity | undefined>();

/** When to stop waiting, on the clock of `performance.now`, which starts with this process. */
export function deadlineOf(options: Waiting, seconds: number = STEP_SECONDS): number {
  const shorter = Number(process.env.JIT_REVIEW_STEP_SECONDS) || seconds;
  return options.wait ? Number.POSITIVE_INFINITY : Math.min(seconds, shorter) * 1000;
}

function jobOf(kind: JobKind, input: unknown): Job {
  return { kind, input, key: `${kind}-${hash(JSON.stringify(input))}`, starter: process.pid };
}

/** Lets the worker load while the step still outlines the review. `awaitJob` takes it over. */
export function startEarly(review: string, kind: JobKind, input: unknown): void {
  const job = jobOf(kind, input);
  early.set(job.key, startWorker(review, job));
}

/** The job's value. Throws its stop, or the stop `stillRunning` at the deadline while the worker goes on. */
export async function awaitJob<Value>(review: string, kind: JobKind, input: unknown, deadline: number): Promise<Value> {
  const job = jobOf(kind, input);
  let worker = early.get(job.key);
  let starts = 0;
  let stopping = false;
  const interrupted = async (signal: (typeof SIGNALS)[number]): Promise<void> => {
    stopping = true;
    if (lockHolder(review)?.step === `work ${job.key}`) await endWorker(review);
    else if (worker && isRunning(worker)) killGroup(worker.pid);
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    for (; ; await resultOrPause(resultFile(review, kind))) {
      // Asked before the result, since a worker writes that before it lets go.
      const busy = Boolean(lockHolder(review)) || (worker !== undefined && isRunning(worker));
      const result = readJson<JobResult>(resultFile(review, kind));
      if (result?.key === job.key) {
        remove(resultFile(review, kind));
        if (result.stop) throw new Stop(result.stop.kind, result.stop.detail);
        return result.value as Value;
      }
      if (lacksOutline(review)) throw notAReview(review);
      if (!busy && !stopping) {
        if (++starts > MAX_STARTS) throw workerLost(review);
        worker = startWorker(review, job);
      }
      const progress = (existsSync(progressFile(review)) && readText(progressFile(review))) || "starting";
      if (performance.now() > deadline) throw stillRunning(review, progress);
      showProgress(`${progress} (${Math.round(performance.now() / 1000)} s)`);
    }
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}

async function resultOrPause(file: string): Promise<void> {
  let polls = 0;
  do await sleep(POLL_MS);
  while (++polls < POLLS_A_LOOK && !existsSync(file));
}

function startWorker(review: string, job: Job): Identity | undefined {
  replaceFile(jobFile(review, job.key), JSON.stringify(job));
  const pid = detach(
    [process.execPath, shipped("scripts/jit.mjs"), "work", review, job.key],
    { ...process.env, [MARK]: review },
    workerLog(review),
  );
  return pid === undefined ? undefined : identify(pid);
}

function stillRunning(review: string, progress: string): Stop {
  return new Stop("stillRunning", {
    code: "still-running",
    message: `Still running: ${progress}.`,
    hint: "The work goes on in the background. Call the same step again to pick it up.",
    review,
  });
}

function workerLost(review: string): Stop {
  const said = readText(workerLog(review))?.trim().split("\n").slice(-4).join("\n");
  return noVerdict(
    "worker-lost",
    `The review's worker ended ${MAX_STARTS} times without a result.${said ? ` It said:\n${said}` : ""}`,
    "Check the free memory and disk space, then run the step again; it resumes from the last finished run.",
  );
}
