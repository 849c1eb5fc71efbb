// The worker's loop. The baseline and the search for leads run in the background, and other jobs one at a time beside them.

import { setTimeout as sleep } from "node:timers/promises";
import { remove, replaceFile } from "../base/files.ts";
import { asStop } from "../base/stop.ts";
import type { Worker } from "../runs/job-context.ts";
import { Turns } from "../runs/turns.ts";
import { trackGroup } from "./groups.ts";
import type { Job, JobResult } from "./job.ts";
import { BACKGROUND, jobFile, progressFile, queued, resultFile } from "./job.ts";
import { Journal } from "./journal.ts";

const POLL_MS = 10;

/** Does one job. `isBeside` says that the background is still at work. */
export type Perform = (
  job: Job,
  worker: Worker,
  isBeside: () => boolean,
  background: Promise<unknown>,
) => Promise<unknown>;

/** Returns when the queue is empty. */
export async function serve(folder: string, perform: Perform): Promise<void> {
  const turns = new Turns();
  const running = new Map<string, Promise<void>>();
  const laneOf = ({ kind }: Job): string => (BACKGROUND.includes(kind) ? kind : "foreground");
  const inBackground = (): Promise<void>[] => BACKGROUND.flatMap((lane) => running.get(lane) ?? []);

  const run = async (job: Job): Promise<void> => {
    const { key, kind } = job;
    const journal = new Journal(folder, job);
    const worker: Worker = {
      key,
      turns,
      givesWay: kind === "leads",
      once: (id, action) => journal.once(id, action),
      track: (pid) => trackGroup(folder, pid),
      progress: (text) => replaceFile(progressFile(folder, kind), text),
      baselineEnded: running.get("baseline") ?? Promise.resolve(),
      isInTheWay: () => queued(folder).some((other) => other.key !== key && laneOf(other) === laneOf(job)),
    };
    const result: JobResult = await perform(
      job,
      worker,
      () => inBackground().length > 0,
      Promise.all(inBackground()),
    ).then(
      (value) => ({ key, value }),
      (error: unknown) => {
        const { kind: stopKind, detail } = asStop(error);
        return { key, stop: { kind: stopKind, detail } };
      },
    );
    if (!BACKGROUND.includes(kind)) turns.stepBack();
    if (result.stop?.detail.code !== "disk-full") journal.close();
    remove(progressFile(folder, kind));
    replaceFile(resultFile(folder, kind), JSON.stringify(result));
    remove(jobFile(folder, key));
  };

  for (;;) {
    const jobs = queued(folder);
    if (jobs.length === 0 && running.size === 0) return;
    for (const lane of [...BACKGROUND, "foreground"]) {
      const job = jobs.find((each) => laneOf(each) === lane);
      // A job that cannot write its result rejects unhandled. That ends the worker, and its step then finds out why.
      if (job && !running.has(lane))
        running.set(
          lane,
          run(job).finally(() => running.delete(lane)),
        );
    }
    await sleep(POLL_MS);
  }
}
