// The worker: takes the review's lock, clears up after a killed predecessor, does the queued jobs and ends.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setModified } from "../base/files.ts";
import type { JobKind } from "../jobs/list.ts";
import { JOBS } from "../jobs/list.ts";
import { settleScope } from "../jobs/scope.ts";
import { findSecrets } from "../jobs/secrets.ts";
import { spareTrees } from "../jobs/spares.ts";
import type { Review } from "../model/review.ts";
import { JobContext } from "../runs/job-context.ts";
import { lacksOutline, openStarted } from "../store/folder.ts";
import { endGroups } from "../worker/groups.ts";
import { tryLock } from "../worker/lock.ts";
import { serve } from "../worker/serve.ts";
import type { Output } from "./step.ts";

const HEARTBEAT_MS = 500;
const OUTLINE_POLL_MS = 5;

export async function work(path: string, starter: string): Promise<Output> {
  // `start` starts it early, so that it loads its code while the review is still being outlined.
  if (lacksOutline(path)) await Promise.all([JOBS.baseline(), JOBS.leads()]);
  while (lacksOutline(path) && process.ppid === Number(starter)) await sleep(OUTLINE_POLL_MS);
  const started = openStarted(path);
  const { folder } = started;
  const lock = tryLock(folder, "work");
  if (!lock) return { json: {}, text: "" };

  const quit = (): never => {
    endGroups(folder);
    process.exit(1);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, quit);
  // A `discard` from another process namespace cannot signal this one; the lock's file then goes.
  const heartbeat = setInterval(
    () => (existsSync(lock.file) ? setModified(lock.file, new Date()) : quit()),
    HEARTBEAT_MS,
  );

  endGroups(folder);
  let scope: Promise<Review> | undefined;
  await serve(folder, async (job, worker) => {
    scope ??= findSecrets(started).then(() => settleScope(started, worker));
    const [review, perform] = await Promise.all([scope, JOBS[job.kind as JobKind]()]);
    return perform(new JobContext(review, { ...worker, spareTree: spareTrees(review, worker) }), job.input as never);
  });
  endGroups(folder);
  clearInterval(heartbeat);
  lock.release();
  return { json: {}, text: "" };
}
