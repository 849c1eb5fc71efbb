// How long one run may take. Limits follow from the baseline, and tighten once the parent has shown its pace.

import type { Started } from "../model/review.ts";
import { load } from "../store/state.ts";

export const BASELINE_MS: number = 30 * 60_000;
/** Nothing is known yet of the project's pace, and a first run may have to compile it. */
const BEFORE_BASELINE_MS = 10 * 60_000;
const FIRST_RUN_MS = 120_000;
const SHORTEST_MS = 10_000;
const FACTOR = 5;

export class TimeLimits {
  private readonly fixedMs: number | undefined;
  private readonly baselineMs: () => number | undefined;
  private slowestMs = 0;
  private paced = false;
  private readonly warm = new Set<string>();

  /** `baselineMs` gives undefined while the baseline is pending. */
  constructor(fixedSeconds: number | undefined, baselineMs: () => number | undefined) {
    this.fixedMs = fixedSeconds && fixedSeconds * 1000;
    this.baselineMs = baselineMs;
  }

  /** Takes note of a run in this tree that ended by itself. */
  saw(tree: string, ms: number): void {
    this.slowestMs = Math.max(this.slowestMs, ms);
    this.warm.add(tree);
  }

  /** Says that the parent has run all that is going to be compared. */
  setPaced(): void {
    this.paced = true;
  }

  limitMs(tree: string): number {
    if (this.fixedMs) return this.fixedMs;
    const baselineMs = this.baselineMs();
    if (!this.paced) return baselineMs === undefined ? BEFORE_BASELINE_MS : Math.max(FIRST_RUN_MS, FACTOR * baselineMs);
    // A tree that has not run yet may still have to compile all that the baseline did.
    const coldMs = this.warm.has(tree) ? 0 : 2 * (baselineMs ?? 0);
    return Math.max(SHORTEST_MS, FACTOR * this.slowestMs) + coldMs;
  }
}

/** For tests of the project, which all ran within the baseline's time. */
export function suiteLimitMs({ folder, timeoutSeconds }: Started): () => number {
  let baselineMs: number | undefined;
  return () => {
    baselineMs ??= load(folder, "baseline")?.ms;
    if (timeoutSeconds) return timeoutSeconds * 1000;
    return baselineMs === undefined ? BASELINE_MS : Math.max(SHORTEST_MS, FACTOR * baselineMs);
  };
}
