// Says when a run may start. Runs go side by side, except in one tree, or when one asks to be alone, as when a port or a
// database may be shared.

/** What the agent waits for, then proof of what it has seen, then the project's suite, then replay, causes and mutants. */
export const PRIORITY = { step: 0, proof: 1, suite: 2, extra: 3 } as const;
export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

export interface Scheduled {
  priority: Priority;
  /** The baseline is never held back, since any job may be waiting for it. */
  isAwaited: boolean;
}

interface Request {
  job: Scheduled;
  tree: string;
  alone: boolean;
}

export class Scheduler {
  /** In the order in which they began. */
  private jobs: Scheduled[] = [];
  private waiting: (Request & { begin(): void })[] = [];
  private running: Request[] = [];
  private watchers: (() => boolean)[] = [];

  /** Returns what to do when the job has ended. */
  add(job: Scheduled): () => void {
    this.jobs.push(job);
    return () => {
      this.jobs = this.jobs.filter((each) => each !== job);
      this.update();
    };
  }

  /** Resolves when the run may start, to what ends its turn. */
  take(job: Scheduled, tree: string, alone: boolean): Promise<() => void> {
    return new Promise((resolve) => {
      const end = (): void => {
        this.running = this.running.filter((each) => each !== request);
        this.update();
      };
      const request = { job, tree, alone, begin: () => resolve(end) };
      this.waiting.push(request);
      this.update();
    });
  }

  /** Steps and proofs keep the others waiting even between two of their runs, so that none slips into their tree. */
  isHeldBack(job: Scheduled): boolean {
    if (job.priority === PRIORITY.step || job.isAwaited) return false;
    const place = this.jobs.indexOf(job);
    return this.jobs.some(({ priority }, at) => priority <= PRIORITY.proof && (priority < job.priority || at < place));
  }

  /** Whether a run of less urgent work is going on in this tree. */
  isInTheWay(job: Scheduled, tree: string): boolean {
    return this.running.some((each) => each.tree === tree && each.job.priority > job.priority);
  }

  until(condition: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      this.watchers.push(() => {
        if (condition()) resolve();
        return condition();
      });
      this.update();
    });
  }

  /** Starts what can start. Call it after a change of priority. */
  update(): void {
    for (const request of this.waiting.toSorted((one, other) => one.job.priority - other.job.priority)) {
      if (this.isHeldBack(request.job)) continue;
      const isBlocked = this.running.some(({ tree, alone }) => alone || request.alone || tree === request.tree);
      // A run that needs the machine to itself would otherwise never get it.
      if (isBlocked && request.alone) break;
      if (isBlocked) continue;
      this.waiting = this.waiting.filter((each) => each !== request);
      this.running.push(request);
      request.begin();
    }
    this.watchers = this.watchers.filter((isDone) => !isDone());
  }
}
