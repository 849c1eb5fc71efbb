// The worker: takes the review's lock, clears up after a killed predecessor, does one job and ends.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { remove, replaceFile, setModified } from "../base/files.ts";
import { readJson } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import { asStop } from "../base/stop.ts";
import { lacksOutline, openStarted, withTrees } from "../store/folder.ts";
import { undoLeftovers } from "../trees/overlay.ts";
import { endGroups } from "../worker/groups.ts";
import { type Job, type JobKind, type JobResult, jobFile, progressFile, resultFile } from "../worker/job.ts";
import { Journal } from "../worker/journal.ts";
import { Lab } from "../worker/lab.ts";
import { tryLock } from "../worker/lock.ts";
import type { Output } from "./step.ts";

const HEARTBEAT_MS = 500;
const OUTLINE_POLL_MS = 5;

const JOBS: Record<JobKind, () => Promise<(lab: Lab, input: never) => Promise<unknown>>> = {
  baseline: async () => (await import("../jobs/baseline.ts")).baselineJob,
  verify: async () => (await import("../jobs/verify.ts")).verifyJob,
  probe: async () => (await import("./probe.ts")).probeJob,
  reproduce: async () => (await import("./reproduce.ts")).reproduceJob,
  recheck: async () => (await import("./recheck.ts")).recheckJob,
  "try-save": async () => (await import("./save.ts")).trySaveJob,
};

/** A worker that was started early loads its code, then waits for the outline for as long as its step lives. */
async function awaitOutline(folder: string, job: Job): Promise<void> {
  await Promise.all([import("../jobs/scope.ts"), JOBS[job.kind]()]);
  while (lacksOutline(folder) && process.ppid === job.starter) await sleep(OUTLINE_POLL_MS);
}

export async function work(path: string, key: string): Promise<Output> {
  const job = readJson<Job<never>>(jobFile(path, key));
  if (job && lacksOutline(path)) await awaitOutline(path, job);
  const started = openStarted(path);
  const { folder } = started;
  const lock = job && tryLock(folder, `work ${key}`);
  if (!job || !lock) return { json: {}, text: "" };

  const quit = (): never => {
    endGroups(folder);
    if (existsSync(lock.file)) undoLeftovers(folder);
    process.exit(1);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, quit);
  // A `discard` from another process namespace cannot signal this one; the lock's file then goes.
  const heartbeat = setInterval(
    () => (existsSync(lock.file) ? setModified(lock.file, new Date()) : quit()),
    HEARTBEAT_MS,
  );

  const journal = new Journal(folder, job);
  let result: JobResult;
  try {
    remove(resultFile(folder, job.kind));
    endGroups(folder);
    undoLeftovers(folder);
    const review = withTrees(started) ?? (await (await import("../jobs/scope.ts")).settleScope(started));
    result = { key, value: await (await JOBS[job.kind]())(new Lab(review, journal), job.input) };
  } catch (error) {
    const { kind, detail } = asStop(error);
    result = { key, stop: { kind, detail } };
  }
  endGroups(folder);
  remove(join(folder, "scratch"));
  clearInterval(heartbeat);
  if (result.stop?.detail.code !== "disk-full") journal.close();
  remove(progressFile(folder));
  replaceFile(resultFile(folder, job.kind), JSON.stringify(masked(result)));
  lock.release();
  return { json: {}, text: "" };
}
