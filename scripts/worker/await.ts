// The step's side of a job: starts the review's worker when there is none, and waits as long as it may.

import { existsSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { remove } from "../base/files.ts";
import { shipped } from "../base/home.ts";
import { detach, type Identity, identify, isRunning, killGroup, MARK } from "../base/processes.ts";
import { readJson, readText } from "../base/read.ts";
import { requireRoom } from "../base/room.ts";
import { noVerdict, Stop } from "../base/stop.ts";
import { lacksOutline, notAReview } from "../store/folder.ts";
import { endWorker } from "./groups.ts";
import { BACKGROUND, enqueue, type Job, type JobResult, jobFile, progressFile, resultFile, workerLog } from "./job.ts";
import { lockHolder } from "./lock.ts";

const POLL_MS = 10;
/** The worker's health and progress are looked at less often than its result, to leave the processor to the tests. */
const POLLS_A_LOOK = 20;
/** A little under the promised 100 s, which includes printing. */
export const STEP_SECONDS = 98;
/** A worker that ends without a result was killed, or lost the lock to a rival. */
const MAX_STARTS = 5;
const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** The worker that this step started last. */
let worker: Identity | undefined;

/** When to stop waiting, on the clock of `performance.now`, which starts with this process. */
export function deadlineOf(options: { wait?: boolean }, seconds: number = STEP_SECONDS): number {
  const shorter = Number(process.env.JIT_REVIEW_STEP_SECONDS) || seconds;
  return options.wait ? Number.POSITIVE_INFINITY : Math.min(seconds, shorter) * 1000;
}

export interface Wait<Value> {
  deadline: number;
  onProgress?(text: string): void;
  /** A value that will do before the job has ended. */
  sooner?(key: string): Value | undefined;
}

export function startWorker(review: string): void {
  const argv = [process.execPath, shipped("scripts/jit.mjs"), "work", review, String(process.pid)];
  const pid = detach(argv, { ...process.env, [MARK]: review }, workerLog(review));
  worker = pid === undefined ? undefined : identify(pid);
}

/** The job's value. Throws its stop, or the stop `stillRunning` at the deadline while the worker goes on. */
export async function awaitResult<Value>(
  review: string,
  job: Job,
  { deadline, onProgress, sooner }: Wait<Value>,
): Promise<Value> {
  const file = resultFile(review, job.kind);
  let starts = 0;
  let stopping = false;
  const interrupted = async (signal: (typeof SIGNALS)[number]): Promise<void> => {
    stopping = true;
    if (lockHolder(review)) await endWorker(review);
    else if (worker && isRunning(worker)) killGroup(worker.pid);
    remove(jobFile(review, job.key));
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    for (; ; await pauseUntil(() => existsSync(file) || sooner?.(job.key) !== undefined)) {
      // Asked before the result, since a worker writes that before it takes the job off the queue and lets go.
      const busy = Boolean(lockHolder(review)) || (worker !== undefined && isRunning(worker));
      const isQueued = existsSync(jobFile(review, job.key));
      const result = readJson<JobResult>(file);
      if (result?.key === job.key) {
        remove(file);
        if (result.stop) throw new Stop(result.stop.kind, result.stop.detail);
        return result.value as Value;
      }
      if (lacksOutline(review)) throw notAReview(review);
      const early = (isQueued || BACKGROUND.includes(job.kind)) && sooner?.(job.key);
      if (early) return early;
      if (!isQueued && !stopping) enqueue(review, job);
      if (!busy && !stopping) {
        // On a full disk, a worker cannot even say why it ended.
        if (starts > 0) requireRoom(review);
        if (++starts > MAX_STARTS) throw workerLost(review);
        startWorker(review);
      }
      const progress =
        [job.kind, ...BACKGROUND].map((kind) => readText(progressFile(review, kind))).find(Boolean) ?? "starting";
      if (performance.now() > deadline) throw stillRunning(review, progress);
      onProgress?.(`${progress} (${Math.round(performance.now() / 1000)} s)`);
    }
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}

async function pauseUntil(isReady: () => boolean): Promise<void> {
  let polls = 0;
  do await sleep(POLL_MS);
  while (++polls < POLLS_A_LOOK && !isReady());
}

function stillRunning(review: string, progress: string): Stop {
  return new Stop("stillRunning", {
    code: "still-running",
    message: `Still running: ${progress}.`,
    hint: "The work goes on in the background. Call the same step again to pick it up. What came on standard input is stored, so its flag can be left out.",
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
