// How long one run may take. Limits follow from the baseline, and tighten once the parent has shown its pace.

const BASELINE_MS = 30 * 60_000;
const FIRST_RUN_MS = 120_000;
const SHORTEST_MS = 10_000;
const FACTOR = 5;

export class TimeLimits {
  private readonly fixedMs: number | undefined;
  private readonly baselineMs: number | undefined;
  private slowestMs = 0;
  private paced = false;
  private readonly warm = new Set<string>();

  /** `baselineMs` is undefined while the baseline itself runs. */
  constructor(fixedSeconds: number | undefined, baselineMs: number | undefined) {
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
    if (this.baselineMs === undefined) return BASELINE_MS;
    if (!this.paced) return Math.max(FIRST_RUN_MS, FACTOR * this.baselineMs);
    // A tree that has not run yet may still have to compile all that the baseline did.
    const coldMs = this.warm.has(tree) ? 0 : 2 * this.baselineMs;
    return Math.max(SHORTEST_MS, FACTOR * this.slowestMs) + coldMs;
  }
}
