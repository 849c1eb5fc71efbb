// The one policy for reruns: four runs a side and the control for a whole batch, and runs alone only where that leaves a doubt.

import { allOrThrow } from "../base/together.ts";
import { SIDES, type Side } from "../model/change.ts";
import type { Check } from "../model/check.ts";
import type { Coverage, Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import { isSteady, mayBeDisturbed, RERUNS, type Round, saysContention } from "../model/steadiness.ts";
import type { Evidence, TestResult } from "../model/verdict.ts";
import { type Ran, type RanChecks, runCheck, runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { RunOptions } from "../runs/kept.ts";

const ROUNDS = RERUNS + 1;
/** Where a run is quicker than this, a step waits for a second on each side, which takes the noise out. */
export const SECOND_RUN_MS = 5000;
/** Where it is quicker than this, a step waits for the proof. */
export const WHOLE_PROOF_MS = 1000;

const NOT_THERE: Ran = { outcome: { status: "passed", cases: 0 }, log: "", ms: 0, tree: "" };

/** A check, and what is known of it so far. */
export interface Trial extends Evidence {
  check: Check;
  /** The parent lacks it, so nothing of it can fail there. */
  isNew?: boolean;
  logs: TestResult["logs"];
  /** The wall time of the longer of its last two calls. */
  callMs: number;
  hadNeighbours?: boolean;
  /** Of its first run on the diff. */
  coverage?: Coverage;
}

export const trialOf = (check: Check, more: Partial<Trial> = {}): Trial => ({
  ...{ check, shared: [], alone: [], logs: {}, callMs: 0 },
  ...more,
});

export const inRound = (number: number): RunOptions => ({ purpose: `round ${number}` });

type BothRuns = Record<Side, RanChecks>;

export class Reruns {
  readonly job: JobContext;
  private readonly options: RunOptions;

  /** With `alone` among the options, the sides never meet. */
  constructor(job: JobContext, options: RunOptions = {}) {
    this.job = job;
    this.options = options;
  }

  /** Does something on each side, at once unless the sides may not meet. */
  async onBothSides<T>(action: (side: Side) => Promise<T>): Promise<Record<Side, T>> {
    if (this.options.alone || this.job.review.sharesServices)
      return { parent: await action("parent"), diff: await action("diff") };
    const [parent, diff] = await allOrThrow([action("parent"), action("diff")]);
    return { parent, diff };
  }

  run(side: Side, trials: Trial[], options: RunOptions = {}): Promise<RanChecks> {
    const hasParentCode = side === "parent" || options.control;
    const checks = trials
      .filter((each) => !(hasParentCode && (each.isPromise || each.isNew)))
      .map(({ check }) => check);
    return runChecks(this.job, this.job.review.trees[side], checks, { ...this.options, ...options });
  }

  /** The first run of all checks. The parent's pace then sets the time limits. */
  async first(trials: Trial[], cover?: string[]): Promise<void> {
    const { job } = this;
    const ran = await this.onBothSides(async (side) => {
      if (side === "diff") return this.run(side, trials, { cover });
      // The parent shows nothing of a promise's pace.
      return this.run(side, trials).finally(() => trials.some(({ isPromise }) => isPromise) || job.limits.setPaced());
    });
    job.limits.setPaced();
    const failsOnParent = trials.some((trial) => ranOn("parent", trial, ran).outcome.status !== "passed");
    if (failsOnParent && job.mayLackSomething() && (await job.awaitBaseline())) return this.first(trials, cover);
    for (const trial of trials)
      Object.assign(trial, { shared: [record(trial, ran)], alone: [], coverage: ranOn("diff", trial, ran).coverage });
  }

  /** One more round, the sides side by side. */
  async again(trials: Trial[], number: number): Promise<void> {
    const ran = await this.onBothSides((side) => this.run(side, trials, inRound(number)));
    for (const trial of trials) trial.shared[number - 1] = record(trial, ran);
  }

  /** Where a neighbour made a check pass, no batch counts for it. */
  async keepFromNeighbours(trials: Trial[]): Promise<void> {
    const options = { purpose: "apart" };
    for (const trial of trials.filter((each) => each.hadNeighbours && each.shared[0]?.diff.status === "passed")) {
      const diff = await this.run("diff", [trial], options);
      if (diff.get(trial.check)?.outcome.status === "passed") continue;
      this.job.keptApart.add(trial.check);
      trial.shared = [record(trial, { diff, parent: await this.run("parent", [trial], options) })];
    }
  }

  /** The rounds of cases, to be read afterwards: what varies is known only once the parent has had them all. */
  async runInAdvance(trials: Trial[]): Promise<void> {
    for (let number = 2; number < ROUNDS; number++) {
      this.expect(trials, number);
      await this.again(trials, number);
    }
    this.expect(trials, ROUNDS);
    for (const side of ["diff", "parent"] as const) await this.run(side, trials, inRound(ROUNDS));
  }

  /** Makes the rest of the runs, for trials that have had their first. */
  async prove(trials: Trial[]): Promise<void> {
    const cases = trials.filter(({ check }) => check.kind === "case");
    await this.runInAdvance(cases);
    await this.first(cases);
    await this.rounds(trials);
    const doubted = cases.filter(({ alone }) => alone.length > 1);
    await this.first(doubted);
    await this.rounds(doubted);
  }

  private expect(trials: Trial[], round: number): void {
    if (trials.length === 0) return;
    // The last round's two runs and the control go one after the other.
    const leftMs = (ROUNDS - round + 3) * Math.max(...trials.map(({ callMs }) => callMs));
    this.job.worker.progress(`the proof, in round ${round} of ${ROUNDS}, and then the control`, leftMs);
  }

  /** A check that has failed anywhere has its last round with nothing to disturb it. */
  private async rounds(trials: Trial[]): Promise<void> {
    for (let number = 2; number <= ROUNDS; number++) {
      this.expect(trials, number);
      await this.again(number < ROUNDS ? trials : trials.filter((trial) => !hasFailed(trial)), number);
    }
    const failed = trials.filter(hasFailed);
    const plain = failed.filter(isPlain);
    const together = plain.filter((trial) => !trial.hadNeighbours);
    await this.last(together, inRound(ROUNDS));
    for (const trial of plain) if (!together.includes(trial)) await this.last([trial], { purpose: "last apart" });
    for (const trial of failed) if (!plain.includes(trial)) await this.last([trial], alone(0));
    const suspects = trials.filter(mayBeDisturbed);
    for (const trial of suspects) await this.oneSideAtATime(trial);
    const steadyAlone = suspects.filter((trial) => isSteady(trial.alone));
    if (steadyAlone.length === 0 || (this.options.alone && trials.length === 1)) return;
    const ran = await this.onBothSides((side) => this.run(side, trials, inRound(ROUNDS + 1)));
    for (const trial of steadyAlone) trial.sharedAgain = outcomesOf(trial, ran);
  }

  /** The diff goes first, so that a check that merely alternates cannot fall in step with the two sides. */
  private async last(trials: Trial[], options: RunOptions): Promise<void> {
    const ran = { diff: await this.run("diff", trials, options), parent: await this.run("parent", trials, options) };
    for (const trial of trials) trial.alone.push(record(trial, ran));
    const catches = trials.filter(
      ({ alone: [last] }) => last?.parent.status === "passed" && last.diff.status === "failed",
    );
    const control = await this.run("diff", catches, { alone: options.alone, control: true });
    for (const trial of catches)
      if ((control.get(trial.check) ?? NOT_THERE).outcome.status !== "passed") await this.repeatControl(trial);
  }

  /** What `--setup` made from the diff's code is made again. A control that passes now shows a check that flips. */
  private async repeatControl(trial: Trial): Promise<void> {
    const setup = Boolean(this.job.review.setup);
    const ran = await this.run("diff", [trial], { ...alone(1), control: true, setup });
    const [{ outcome }, { diff }] = [ran.get(trial.check) as Ran, trial.alone[0] as Round];
    if (outcome.status === "failed") trial.controlFailure = outcome.failure;
    else if (!setup) trial.shared.push({ diff, parent: diff });
  }

  private async oneSideAtATime(trial: Trial): Promise<void> {
    const diffs: RanChecks[] = [];
    for (let number = 1; number <= RERUNS; number++) diffs.push(await this.run("diff", [trial], alone(number)));
    for (const [at, diff] of diffs.entries())
      trial.alone.push(record(trial, { diff, parent: await this.run("parent", [trial], alone(at + 1)) }));
  }
}

/** For a fix, which has to hold as often as a catch does. Each check's outcomes end at the first that is no pass. */
export async function runUntilFailing(
  job: JobContext,
  tree: Tree,
  checks: Check[],
  options: RunOptions = {},
): Promise<Map<Check, Outcome[]>> {
  const outcomes = new Map(checks.map((check): [Check, Outcome[]] => [check, []]));
  for (let number = 1; number <= ROUNDS; number++) {
    const passing = checks.filter((check) => outcomes.get(check)?.every(({ status }) => status === "passed"));
    for (const [check, ran] of await runChecks(job, tree, passing, { ...options, ...inRound(number) })) {
      const isDoubted = ran.hadNeighbours && (number === 1 || ran.outcome.status !== "passed");
      const { outcome } = isDoubted
        ? await runCheck(job, tree, check, { ...options, purpose: `apart ${number}` })
        : ran;
      outcomes.get(check)?.push(outcome);
    }
  }
  return outcomes;
}

const alone = (number: number): RunOptions => ({ purpose: `alone ${number}`, alone: true });

/** Steady so far, and with no sign that a server of another test or run still holds its port. */
function isPlain({ shared }: Trial): boolean {
  return isSteady(shared) && shared.every((round) => !saysContention(round.parent) && !saysContention(round.diff));
}

export function hasFailed(trial: Trial): boolean {
  return trial.shared.some((round) => SIDES.some((side) => round[side].status !== "passed"));
}

const ranOn = (side: Side, trial: Trial, ran: BothRuns): Ran =>
  ran[trial.isPromise ? "diff" : side].get(trial.check) ?? NOT_THERE;

function outcomesOf(trial: Trial, ran: BothRuns): Round {
  return { parent: ranOn("parent", trial, ran).outcome, diff: ranOn("diff", trial, ran).outcome };
}

function record(trial: Trial, ran: BothRuns): Round {
  const [parent, diff] = [ranOn("parent", trial, ran), ranOn("diff", trial, ran)];
  trial.logs = { parent: trial.isPromise ? undefined : parent.log, diff: diff.log };
  trial.hadNeighbours ||= parent.hadNeighbours || diff.hadNeighbours;
  trial.callMs = Math.max(parent.ms, diff.ms);
  return outcomesOf(trial, ran);
}
