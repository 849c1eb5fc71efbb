// What one job knows and tallies while it runs things: its review, its stages and its notes.

import type { Note } from "../model/note.ts";
import type { Baseline, Cost, Review, Tree } from "../model/review.ts";
import { load } from "../store/state.ts";
import type { Followed } from "./routes.ts";
import { followDeclared } from "./routes.ts";
import { environmentOf } from "./surroundings.ts";
import { TimeLimits } from "./time-limits.ts";
import type { Turn, Turns } from "./turns.ts";

/** What the worker does for a job. */
export interface Worker {
  key: string;
  turns: Turns;
  /** Whether this job's runs wait for those of a step. */
  givesWay: boolean;
  /** The value that a killed predecessor got for this run, or else the action's. */
  once<T>(run: string, action: () => Promise<T>): Promise<T>;
  /** Records a process group, and returns what to do when it has ended. */
  track(pid: number): () => void;
  progress(text: string): void;
  baselineEnded: Promise<unknown>;
  /** Whether another step is waiting for this job to end. */
  isInTheWay(): boolean;
}

export class JobContext {
  readonly review: Review;
  readonly worker: Worker;
  readonly limits: TimeLimits;
  readonly notes: Note[] = [];
  readonly stages: Record<string, Cost> = {};
  stageName = "";
  /** Runner processes started so far. */
  calls = 0;
  /** Checks, by tree and name, that get a call of their own: they hang, or a neighbour changes their outcome. */
  readonly keptApart = new Set<string>();
  /** Undefined while it is pending. */
  baseline: Baseline | undefined;
  private readonly followedIn = new Map<string, Followed>();
  private waitedMs = 0;

  constructor(review: Review, worker: Worker) {
    this.review = review;
    this.worker = worker;
    this.baseline = load(review.folder, "baseline");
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

  async takeTurn({ path }: Tree, alone: boolean): Promise<Turn> {
    const began = performance.now();
    const turn = await this.worker.turns.take({ tree: path, alone, givesWay: this.worker.givesWay });
    if (this.worker.givesWay) this.waitedMs += performance.now() - began;
    return turn;
  }

  /** The clock for budgets, which stands still while this job gives way. */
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
