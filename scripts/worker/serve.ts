// The worker's loop. It begins each job as it is queued, and the scheduler says whose runs go first.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathsIn } from "../base/disk.ts";
import { remove, replaceFile } from "../base/files.ts";
import { asStop, badInput } from "../base/stop.ts";
import type { Worker } from "../runs/job-context.ts";
import { PRIORITY, type Scheduled, Scheduler } from "../runs/scheduler.ts";
import { trackGroup } from "./groups.ts";
import type { Job, JobResult, Progress } from "./job.ts";
import { BACKGROUND, jobFile, progressFile, queued, resultFile } from "./job.ts";

const POLL_MS = 20;

/** Returns when the queue is empty. */
export async function serve(folder: string, perform: (job: Job, worker: Worker) => Promise<unknown>): Promise<void> {
  const scheduler = new Scheduler();
  const running = new Set<string>();
  let baselineEnded: Promise<unknown> = Promise.resolve();

  const run = async (job: Job): Promise<void> => {
    const { key, kind } = job;
    const isReplaced = (): boolean => !existsSync(jobFile(folder, key));
    const publish = (result: JobResult): unknown =>
      isReplaced() || replaceFile(resultFile(folder, key), JSON.stringify(result));
    const priority = BACKGROUND.includes(kind) ? PRIORITY.suite : PRIORITY.step;
    const scheduled: Scheduled = { priority, isAwaited: kind === "baseline" };
    const leave = scheduler.add(scheduled);
    const result = await perform(job, {
      scheduler,
      scheduled,
      baselineEnded,
      publish: (milestone, value) => publish({ milestone, value }),
      track: (pid) => trackGroup(folder, pid),
      progress(text, leftMs) {
        const progress: Progress = { text, endsAt: leftMs && Date.now() + leftMs };
        replaceFile(progressFile(folder, key), JSON.stringify(progress));
      },
      stopIfReplaced() {
        if (isReplaced()) throw badInput("replaced", "A newer plan took this one's place.", "Run verify again.");
      },
    }).then(
      (value) => ({ value }),
      (error: unknown) => {
        const { kind: stopKind, detail } = asStop(error);
        return { stop: { kind: stopKind, detail } };
      },
    );
    leave();
    remove(progressFile(folder, key));
    publish({ milestone: "done", ...result });
    remove(jobFile(folder, key));
    running.delete(key);
  };

  const isNew = (path: string): boolean => !running.has(basename(path, ".json"));
  for (; ; await sleep(POLL_MS)) {
    const jobs = pathsIn(join(folder, "queue")).some(isNew) ? queued(folder) : [];
    if (jobs.length === 0 && running.size === 0) return;
    for (const job of jobs.toSorted(
      (one, other) => Number(other.kind === "baseline") - Number(one.kind === "baseline"),
    )) {
      if (running.has(job.key)) continue;
      running.add(job.key);
      // A job that cannot write its result rejects unhandled. That ends the worker, and its step then finds out why.
      const ended = run(job);
      if (job.kind === "baseline") baselineEnded = ended;
    }
  }
}
