// What one job knows and tallies while it runs things: its review, its priority, its stages and its notes.

import { setTimeout as sleep } from "node:timers/promises";
import type { Side } from "../model/change.ts";
import type { Check } from "../model/check.ts";
import type { Milestone } from "../model/milestone.ts";
import type { Note } from "../model/note.ts";
import type { Baseline, Cost, Review, Tree } from "../model/review.ts";
import { load } from "../store/state.ts";
import type { Followed } from "./routes.ts";
import { followDeclared } from "./routes.ts";
import { PRIORITY, type Priority, type Scheduled, type Scheduler } from "./scheduler.ts";
import { environmentOf } from "./surroundings.ts";
import { TimeLimits } from "./time-limits.ts";

/** What the worker does for a job. */
export interface Worker {
  scheduler: Scheduler;
  scheduled: Scheduled;
  /** Lets the waiting step have what is known so far. */
  publish(milestone: Milestone, value: unknown): void;
  /** Records a process group, and returns what to do when it has ended. */
  track(pid: number): () => void;
  /** Says what is left to do, and about how long that will take. */
  progress(text: string, leftMs?: number): void;
  baselineEnded: Promise<unknown>;
  /** Throws once a newer job has taken this one's place. */
  stopIfReplaced(): void;
  /** A second tree of a side. Absent where a side may have only one. */
  spareTree?(side: Side): Promise<Tree>;
}

/** A run often ends sooner than another tree could be built. */
const PATIENCE_MS = 300;

export class JobContext {
  readonly review: Review;
  readonly worker: Worker;
  readonly limits: TimeLimits;
  readonly notes: Note[] = [];
  readonly stages: Record<string, Cost> = {};
  stageName = "";
  /** Runner processes started so far. */
  calls = 0;
  /** Checks that get a call of their own: they hang, or a neighbour changes their outcome. */
  readonly keptApart = new Set<Check>();
  /** Undefined while it is pending. */
  baseline: Baseline | undefined;
  /** The command of the last `probe --build`. */
  readonly build: string | undefined;
  private readonly followedIn = new Map<string, Followed>();
  private waitedMs = 0;

  constructor(review: Review, worker: Worker) {
    this.review = review;
    this.worker = worker;
    this.baseline = load(review.folder, "baseline");
    this.build = load(review.folder, "build");
    this.limits = new TimeLimits(review.timeoutSeconds, () => this.baseline?.ms);
  }

  /** Waits for the baseline, and says whether it found builds or files that runs so far have lacked. */
  async awaitBaseline(): Promise<boolean> {
    if (this.baseline) return false;
    await this.worker.baselineEnded;
    this.baseline = load(this.review.folder, "baseline");
    if (this.baseline?.builds.length) this.followedIn.clear();
    return Boolean(this.baseline?.builds.length || this.baseline?.copied?.length);
  }

  get isInBackground(): boolean {
    return this.worker.scheduled.priority > PRIORITY.proof;
  }

  /** Goes on at this priority once the more urgent jobs are done, whose runs it may then find kept. */
  async goOnAs(priority: Priority): Promise<void> {
    const { scheduler, scheduled } = this.worker;
    scheduled.priority = priority;
    await scheduler.until(() => !scheduler.isHeldBack(scheduled));
  }

  /** The tree to run in. The background keeps to the first of each side, so a step can always have the spare one. */
  async freeTree(tree: Tree): Promise<Tree> {
    const { scheduler, scheduled, spareTree } = this.worker;
    const isFree = (): boolean => !scheduler.isInTheWay(scheduled, tree.path);
    if (!spareTree || this.isInBackground || tree !== this.review.trees[tree.side] || isFree()) return tree;
    await Promise.race([scheduler.until(isFree), sleep(PATIENCE_MS)]);
    return isFree() ? tree : spareTree(tree.side);
  }

  /** Resolves to what ends the turn. */
  async takeTurn({ path }: Tree, alone: boolean): Promise<() => void> {
    this.worker.stopIfReplaced();
    const began = performance.now();
    const end = await this.worker.scheduler.take(this.worker.scheduled, path, alone);
    this.waitedMs += performance.now() - began;
    return end;
  }

  /** The clock for budgets, which stands still while this job waits for its turn. */
  now(): number {
    return performance.now() - this.waitedMs;
  }

  /** Whether a pending baseline may yet find that the trees lack something. */
  mayLackSomething(): boolean {
    const { declared, leftOut = [] } = this.review;
    return !this.baseline && declared.outputs.length + leftOut.length > 0;
  }

  /** The declared command, followed to its runners once for each tree and side. */
  followed(tree: Tree): Followed {
    const key = `${tree.side} ${tree.path}`;
    const declared = { ...this.review.declared, builds: this.baseline?.builds };
    const followed = this.followedIn.get(key) ?? followDeclared(tree.path, declared, environmentOf(this.review, tree));
    this.followedIn.set(key, followed);
    return followed;
  }

  /** Runs one stage of the job, and adds its runner calls and wall time to `stages`. */
  async stage<T>(name: string, action: () => Promise<T>): Promise<T> {
    const [calls, began] = [this.calls, performance.now()];
    this.stageName = name;
    this.worker.progress(name);
    const value = await action();
    const cost = this.stages[name] ?? { calls: 0, ms: 0 };
    this.stages[name] = { calls: cost.calls + this.calls - calls, ms: cost.ms + Math.round(performance.now() - began) };
    return value;
  }
}
