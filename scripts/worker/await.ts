// The step's side of a job: starts the review's worker when there is none, and waits as long as it may.

import { existsSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { entryAt } from "../base/disk.ts";
import { remove, writeFile } from "../base/files.ts";
import { shipped } from "../base/home.ts";
import { detach, type Identity, identify, isRunning, killGroup, MARK } from "../base/processes.ts";
import { readJson, readText } from "../base/read.ts";
import { requireRoom } from "../base/room.ts";
import { noVerdict, Stop } from "../base/stop.ts";
import { MILESTONES, type Milestone } from "../model/milestone.ts";
import { lacksOutline, notAReview } from "../store/folder.ts";
import { endWorker } from "./groups.ts";
import {
  enqueue,
  type Job,
  type JobResult,
  jobFile,
  type Progress,
  progressFile,
  queued,
  resultFile,
  workerLog,
} from "./job.ts";
import { lockHolder } from "./lock.ts";

const POLL_MS = 10;
/** The worker's health and progress are looked at less often than its result, to leave the processor to the tests. */
const LOOK_MS = 200;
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
  /** How far the job must have come; to its end, unless this says otherwise. */
  until?: Milestone;
  onProgress?(text: string): void;
  /** A value from elsewhere that will do before the job has ended. */
  sooner?(): Value | undefined;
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
  { deadline, until = "done", onProgress, sooner }: Wait<Value>,
): Promise<Value> {
  const file = resultFile(review, job.key);
  const writtenAt = (): number | undefined => entryAt(file)?.mtimeMs;
  let readAt: number | undefined;
  // The end of a job that was answered early waits for nobody. Asked for again, it is made anew from its kept runs.
  const answered = `${file}.answered`;
  if (existsSync(answered) && !existsSync(jobFile(review, job.key))) for (const path of [file, answered]) remove(path);
  let starts = 0;
  let stopping = false;
  const interrupted = async (signal: (typeof SIGNALS)[number]): Promise<void> => {
    stopping = true;
    if (lockHolder(review)) await endWorker(review);
    else if (worker && isRunning(worker)) killGroup(worker.pid);
    for (const path of [jobFile(review, job.key), file]) remove(path);
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    for (; ; await pauseUntil(() => writtenAt() !== readAt || sooner?.() !== undefined)) {
      // Asked before the result, since a worker writes that before it takes the job off the queue and lets go.
      const busy = Boolean(lockHolder(review)) || (worker !== undefined && isRunning(worker));
      const isQueued = existsSync(jobFile(review, job.key));
      readAt = writtenAt();
      const result = readJson<JobResult<Value>>(file);
      if (result?.milestone === "done") remove(file);
      if (result?.stop) throw new Stop(result.stop.kind, result.stop.detail);
      if (lacksOutline(review)) throw notAReview(review);
      const hasCome = result && MILESTONES.indexOf(result.milestone) >= MILESTONES.indexOf(until);
      const value = hasCome ? result.value : sooner?.();
      if (hasCome && result.milestone !== "done") writeFile(answered, "");
      if (value !== undefined) return value;
      if (!isQueued && !stopping) enqueue(review, job);
      if (!busy && !stopping) {
        // On a full disk, a worker cannot even say why it ended.
        if (starts > 0) requireRoom(review);
        if (++starts > MAX_STARTS) throw workerLost(review);
        startWorker(review);
      }
      const progress = progressOf(review, job);
      if (performance.now() > deadline) throw stillRunning(review, progress);
      onProgress?.(`${progress.text} (${Math.round(performance.now() / 1000)} s)`);
    }
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}

async function pauseUntil(isReady: () => boolean): Promise<void> {
  // The longer a step has waited, the less a few more milliseconds matter.
  const [end, pause] = [performance.now() + LOOK_MS, Math.max(POLL_MS, performance.now() / 100)];
  do await sleep(Math.min(pause, 2 * LOOK_MS));
  while (performance.now() < end && !isReady());
}

/** What is under way, this job first, and when the last of it may be done. */
function progressOf(review: string, job: Job): Progress {
  const keys = new Set([job, ...queued(review)].map(({ key }) => key));
  const all = [...keys].flatMap((key) => readJson<Progress>(progressFile(review, key)) ?? []);
  const text = [...new Set(all.map((each) => each.text))].join("; ") || "starting";
  return { text, endsAt: Math.max(0, ...all.map(({ endsAt = 0 }) => endsAt)) };
}

function stillRunning(review: string, { text, endsAt = 0 }: Progress): Stop {
  const secondsLeft = endsAt > Date.now() ? Math.ceil((endsAt - Date.now()) / 1000) : undefined;
  return new Stop("stillRunning", {
    code: "still-running",
    message: `Still running: ${text}. ${secondsLeft ? `That will take about ${secondsLeft} s more` : "Nothing has shown yet how long that takes"}.`,
    left: text,
    secondsLeft,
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
