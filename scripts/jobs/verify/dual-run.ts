// Stage 7 (a) and (b), with the reruns of stage 8: runs each test on both sides until its behaviour is known.

import { allOrThrow } from "../../base/together.ts";
import { SIDES, type Side } from "../../model/change.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import { isSteady, mayBeDisturbed, RERUNS, type Round, saysContention } from "../../model/steadiness.ts";
import type { Evidence, TestResult } from "../../model/verdict.ts";
import type { CallOptions } from "../../runs/call.ts";
import type { Ran } from "../../runs/checks.ts";
import { apartKey, runChecks } from "../../runs/checks.ts";
import type { JobContext } from "../../runs/job-context.ts";

/** A test, and what is known of it so far. */
export interface Trial extends Evidence {
  test: PlannedTest;
  logs: TestResult["logs"];
  /** The wall time of the last call that ran it on the diff. */
  callMs: number;
  hadNeighbours?: boolean;
}

export class DualRun {
  readonly job: JobContext;
  readonly serial: boolean;

  constructor(job: JobContext, serial: boolean) {
    this.job = job;
    this.serial = serial || Boolean(job.review.sharesServices);
  }

  /** Does something on each side, at once unless the sides may not meet. */
  async onBothSides<T>(action: (side: Side) => Promise<T>): Promise<Record<Side, T>> {
    if (this.serial) return { parent: await action("parent"), diff: await action("diff") };
    const [parent, diff] = await allOrThrow([action("parent"), action("diff")]);
    return { parent, diff };
  }

  run(side: Side, trials: Trial[], options?: CallOptions): Promise<Map<string, Ran>> {
    const hasParentCode = side === "parent" || options?.control;
    const checks = trials.filter(({ isPromise }) => !(isPromise && hasParentCode)).map((trial) => trial.test);
    return runChecks(this.job, this.job.review.trees[side], checks, { alone: this.serial, ...options });
  }

  /** The first run of all tests. The parent's pace then sets the time limits. */
  async first(trials: Trial[], cover: CallOptions["cover"]): Promise<void> {
    const { job } = this;
    const ran = await this.onBothSides(async (side) => {
      if (side === "diff") return this.run(side, trials, { cover });
      // The parent shows nothing of a promise's pace.
      return this.run(side, trials).finally(() => trials.some(({ isPromise }) => isPromise) || job.limits.setPaced());
    });
    job.limits.setPaced();
    const failsOnParent = trials.some((trial) => ranOn("parent", trial, ran).outcome.status !== "passed");
    if (failsOnParent && job.mayLackSomething() && (await job.awaitBaseline())) return this.first(trials, cover);
    for (const trial of trials) {
      const { outcome, hadNeighbours } = ranOn("diff", trial, ran);
      const alone = hadNeighbours && outcome.status === "passed" ? await this.run("diff", [trial]) : ran.diff;
      if (alone.get(trial.test.name)?.outcome.status === outcome.status) trial.shared.push(record(trial, ran));
      else {
        // A neighbour made it pass, so no batch counts for it.
        for (const tree of Object.values(job.review.trees)) job.keptApart.add(apartKey(tree, trial.test));
        trial.shared.push(record(trial, { diff: alone, parent: await this.run("parent", [trial]) }));
      }
    }
  }

  /** Reruns in batches. A test that has failed anywhere has its last rerun alone, where nothing can disturb it. */
  async rerun(trials: Trial[]): Promise<void> {
    for (let round = 1; round <= RERUNS; round++) {
      const batch = round < RERUNS ? trials : trials.filter((trial) => !hasFailed(trial));
      const ran = await this.onBothSides((side) => this.run(side, batch));
      for (const trial of batch) trial.shared.push(record(trial, ran));
    }
    const failed = trials.filter(hasFailed);
    const plain = failed.filter(isPlain);
    const together = plain.filter((trial) => !trial.hadNeighbours);
    await this.last(together);
    for (const trial of plain) if (!together.includes(trial)) await this.last([trial]);
    for (const trial of failed) if (!plain.includes(trial)) await this.last([trial], { alone: true });
    const suspects = trials.filter(mayBeDisturbed);
    for (const trial of suspects) await this.oneSideAtATime(trial);
    const steadyAlone = suspects.filter((trial) => isSteady(trial.alone));
    if (steadyAlone.length === 0 || (this.serial && trials.length === 1)) return;
    const ran = await this.onBothSides((side) => this.run(side, trials));
    for (const trial of steadyAlone) trial.sharedAgain = outcomesOf(trial, ran);
  }

  /**
   * The diff goes first, so that a test that merely alternates cannot fall in step with the two sides. For a catch,
   * the control stands in for the parent.
   */
  private async last(trials: Trial[], options: CallOptions = {}): Promise<void> {
    const diff = await this.run("diff", trials, options);
    const isCatch = ({ test, shared }: Trial): boolean =>
      diff.get(test.name)?.outcome.status === "failed" && shared.some((round) => round.parent.status === "passed");
    const catches = trials.filter(isCatch);
    const control = await this.run("diff", catches, { ...options, control: true });
    const cleared = catches.filter(({ test }) => control.get(test.name)?.outcome.status === "passed");
    const parent = await this.run(
      "parent",
      trials.filter((trial) => !cleared.includes(trial)),
      options,
    );
    for (const trial of trials) {
      const round = record(trial, { diff, parent: cleared.includes(trial) ? control : parent });
      trial.alone.push(round);
      if (isCatch(trial) && !cleared.includes(trial) && round.parent.status === "passed")
        await this.repeatControl(trial, round);
    }
  }

  /** What `--setup` made from the diff's code is made again. A control that passes now shows a test that flips. */
  private async repeatControl(trial: Trial, round: Round): Promise<void> {
    const setup = Boolean(this.job.review.setup);
    const { outcome } = (await this.run("diff", [trial], { control: true, alone: true, setup })).get(
      trial.test.name,
    ) as Ran;
    if (outcome.status === "failed") trial.controlFailure = outcome.failure;
    else if (setup && outcome.status === "absent") this.job.notes.push({ code: "no-control" });
    else if (!setup) trial.shared.push({ ...round, parent: round.diff });
  }

  private async oneSideAtATime(trial: Trial): Promise<void> {
    const diffs: Map<string, Ran>[] = [];
    for (let n = 0; n < RERUNS; n++) diffs.push(await this.run("diff", [trial], { alone: true }));
    for (const diff of diffs)
      trial.alone.push(record(trial, { diff, parent: await this.run("parent", [trial], { alone: true }) }));
  }
}

/** Steady so far, and with no sign that a server of another test or run still holds its port. */
function isPlain({ shared }: Trial): boolean {
  return isSteady(shared) && shared.every((round) => !saysContention(round.parent) && !saysContention(round.diff));
}

export function hasFailed(trial: Trial): boolean {
  return trial.shared.some((round) => SIDES.some((side) => round[side].status !== "passed"));
}

/** Running again cannot mend a test that the parent skips, does not collect, cannot load or hangs on. */
export function isWorthRerunning({ shared: [first], isPromise, test }: Trial): boolean {
  if (isPromise && first?.diff.status === "failed") return test.fix !== undefined;
  if (first?.parent.status !== "failed") return first?.parent.status === "passed";
  const { kind } = first.parent.failure;
  const sameOnDiff = first.diff.status === "failed" && first.diff.failure.kind === kind;
  return !(sameOnDiff && (kind === "load" || kind === "timeout"));
}

type BothRuns = Record<Side, Map<string, Ran>>;

const ranOn = (side: Side, trial: Trial, ran: BothRuns): Ran =>
  ran[trial.isPromise ? "diff" : side].get(trial.test.name) as Ran;

function outcomesOf(trial: Trial, ran: BothRuns): Round {
  return { parent: ranOn("parent", trial, ran).outcome, diff: ranOn("diff", trial, ran).outcome };
}

function record(trial: Trial, ran: BothRuns): Round {
  trial.logs = {
    parent: trial.isPromise ? undefined : ranOn("parent", trial, ran).log,
    diff: ranOn("diff", trial, ran).log,
  };
  trial.hadNeighbours ||= SIDES.some((side) => ranOn(side, trial, ran).hadNeighbours);
  trial.callMs = ranOn("diff", trial, ran).ms;
  return outcomesOf(trial, ran);
}
