// Stage 7 (a) and (b), with the reruns of stage 8: runs each test on both sides until its behaviour is known.

import { SIDES, type Side } from "../../model/change.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { isSteady, mayBeDisturbed, RERUNS, type Round, saysContention } from "../../model/steadiness.ts";
import type { Evidence, TestResult } from "../../model/verdict.ts";
import { isIsolated } from "../../runs/run-files.ts";
import type { Lab, Ran, RunOptions } from "../../worker/lab.ts";

/** A test, and what is known of it so far. */
export interface Trial extends Evidence {
  test: PlannedTest;
  logs: TestResult["logs"];
  /** The wall time of the last call that ran it on the diff. */
  callMs: number;
}

export class DualRun {
  readonly lab: Lab;
  readonly serial: boolean;

  constructor(lab: Lab, serial: boolean) {
    this.lab = lab;
    this.serial = serial;
  }

  /** Does something on each side, at once unless `--serial` forbids it. */
  async onBothSides<T>(action: (side: Side) => Promise<T>): Promise<Record<Side, T>> {
    if (this.serial) return { parent: await action("parent"), diff: await action("diff") };
    const [parent, diff] = await Promise.allSettled(SIDES.map(action));
    const value = (result: typeof parent): T => {
      if (result?.status !== "fulfilled") throw result?.reason;
      return result.value;
    };
    return { parent: value(parent), diff: value(diff) };
  }

  run(side: Side, trials: Trial[], options?: RunOptions): Promise<Map<string, Ran>> {
    return this.lab.run(
      this.lab.review.trees[side],
      trials.map((trial) => trial.test),
      options,
    );
  }

  /** The first run of all tests. The parent's pace then sets the time limits. */
  async first(trials: Trial[], cover: RunOptions["cover"]): Promise<void> {
    const ran = await this.onBothSides(async (side) => {
      if (side === "diff") return this.run(side, trials, { cover, shortcut: isNotDueToMeasuring });
      return this.run(side, trials).finally(() => this.lab.limits.setPaced());
    });
    for (const trial of trials) trial.shared.push(record(trial, ran));
  }

  /** Reruns in batches. A test that has failed anywhere has its last rerun alone, where nothing can disturb it. */
  async rerun(trials: Trial[]): Promise<void> {
    for (let round = 1; round <= RERUNS; round++) {
      const batch = round < RERUNS ? trials : trials.filter((trial) => !hasFailed(trial));
      const ran = await this.onBothSides((side) => this.run(side, batch));
      for (const trial of batch) trial.shared.push(record(trial, ran));
    }
    const failed = trials.filter(hasFailed);
    const together = failed.filter((trial) => this.needsNoCallOfItsOwn(trial));
    await this.alone(together, 1);
    for (const trial of failed) if (!together.includes(trial)) await this.alone([trial], 1);
    const suspects = trials.filter(mayBeDisturbed);
    for (const trial of suspects) await this.alone([trial], RERUNS);
    const steadyAlone = suspects.filter((trial) => isSteady(trial.alone));
    if (steadyAlone.length === 0 || (this.serial && trials.length === 1)) return;
    const ran = await this.onBothSides((side) => this.run(side, trials));
    for (const trial of steadyAlone) trial.sharedAgain = outcomesOf(trial, ran);
  }

  /** In a process of its own it is alone already, unless a server that an earlier test started still holds its port. */
  private needsNoCallOfItsOwn({ test, shared }: Trial): boolean {
    const { review, declared } = this.lab;
    const isPlain = shared.every((round) => !saysContention(round.parent) && !saysContention(round.diff));
    return isPlain && isSteady(shared) && isIsolated(review.trees.diff.path, declared, test.path);
  }

  /** The diff goes first here, so that a test that merely alternates cannot fall in step with the two sides. */
  private async alone(trials: Trial[], times: number): Promise<void> {
    const diffs: Map<string, Ran>[] = [];
    for (let n = 0; n < times; n++) diffs.push(await this.run("diff", trials, { apart: true }));
    for (const diff of diffs) {
      const parent = await this.run("parent", trials, { apart: true });
      for (const trial of trials) trial.alone.push(record(trial, { diff, parent }));
    }
  }
}

/** Measuring may rewrite the code. Any other failure must stand, or a test that fails now and then would look steady. */
function isNotDueToMeasuring(outcome: Outcome | undefined): boolean {
  if (outcome?.status !== "failed") return true;
  const { kind, message, detail } = outcome.failure;
  return kind !== "load" && !/\bcov_\w+|__coverage__/.test(`${message}\n${detail}`);
}

export function hasFailed(trial: Trial): boolean {
  return trial.shared.some((round) => SIDES.some((side) => round[side].status !== "passed"));
}

/** Running again cannot mend a test that the parent skips, does not collect, cannot load or hangs on. */
export function isWorthRerunning({ shared: [first] }: Trial): boolean {
  if (first?.parent.status !== "failed") return first?.parent.status === "passed";
  const { kind } = first.parent.failure;
  const sameOnDiff = first.diff.status === "failed" && first.diff.failure.kind === kind;
  return !(sameOnDiff && (kind === "load" || kind === "timeout"));
}

type BothRuns = Record<Side, Map<string, Ran>>;

const ranOn = (side: Side, trial: Trial, ran: BothRuns): Ran => ran[side].get(trial.test.name) as Ran;

function outcomesOf(trial: Trial, ran: BothRuns): Round {
  return { parent: ranOn("parent", trial, ran).outcome, diff: ranOn("diff", trial, ran).outcome };
}

function record(trial: Trial, ran: BothRuns): Round {
  trial.logs = { parent: ranOn("parent", trial, ran).log, diff: ranOn("diff", trial, ran).log };
  trial.callMs = ranOn("diff", trial, ran).ms;
  return outcomesOf(trial, ran);
}
