// The flaky filter. It tells a test that flips by itself from one that a neighbour or the other side disturbed. No I/O.

import { SIDES, type Side } from "./change.ts";
import type { Failure, Outcome } from "./outcome.ts";

export const RERUNS = 3;

/** One run on each side. */
export type Round = Record<Side, Outcome>;

export interface Runs {
  /** Rounds in a batch with other tests, or while the other side ran. */
  shared: Round[];
  /** Rounds with nothing else running. */
  alone: Round[];
  /** One more shared round after those, to see whether a disturbance comes back. */
  sharedAgain?: Round;
}

export type Settled =
  (Round & { flaky?: false }) | { flaky: true; reason: string; failure?: Failure; possibleRace: boolean };

const CONTENTION =
  /EADDRINUSE|address already in use|database (table )?is locked|SQLITE_BUSY|deadlock detected|ETXTBSY|BindException/i;

export function saysContention(outcome: Outcome): boolean {
  return outcome.status === "failed" && CONTENTION.test(`${outcome.failure.message}\n${outcome.failure.detail}`);
}

const agree = (a: Round, b: Round): boolean => SIDES.every((side) => a[side].status === b[side].status);

export function isSteady(rounds: Round[]): boolean {
  return rounds.every((round) => agree(round, rounds[0] ?? round));
}

export function settle(runs: Runs): Settled {
  const rounds = [...runs.shared, ...runs.alone];
  const last = rounds.at(-1);
  if (!last) throw new Error("A test that never ran has no verdict.");
  if (isSteady(rounds) || wasDisturbed(runs)) return last;
  const passes = (side: Side): number => rounds.filter((round) => round[side].status === "passed").length;
  const failure = rounds
    .flatMap((round) => SIDES.map((side) => round[side]))
    .find((each) => each.status === "failed")?.failure;
  const tally = `passed ${passes("parent")} of ${rounds.length} runs on the parent and ${passes("diff")} on the diff`;
  const possibleRace = passes("parent") === rounds.length;
  return {
    flaky: true,
    failure,
    possibleRace,
    reason: possibleRace ? `flips only on the diff, so it may be a new race: ${tally}` : tally,
  };
}

/** Whether the test has flipped, but so far never while it ran alone. */
export function mayBeDisturbed({ shared, alone }: Runs): boolean {
  return alone.length > 0 && isSteady(alone) && !isSteady([...shared, ...alone]);
}

/** Whether the runs alone overrule those beside other tests or the other side. */
function wasDisturbed(runs: Runs): boolean {
  const { shared, alone, sharedAgain } = runs;
  const [quiet] = alone;
  if (!quiet || alone.length <= RERUNS || !mayBeDisturbed(runs)) return false;
  const strays = deviations(shared, quiet);
  if (strays.every(saysContention)) return true;
  // By chance, a test would have to pass four times on one side and fail four times on the other.
  const isCatch = quiet.parent.status === "passed" && quiet.diff.status === "failed";
  if (isCatch && strays.every((outcome) => outcome.status === "failed")) return true;
  const undisturbed = shared.filter((round) => agree(round, quiet)).length;
  return sharedAgain !== undefined && !agree(sharedAgain, quiet) && undisturbed <= 1;
}

function deviations(shared: Round[], quiet: Round): Outcome[] {
  return shared.flatMap((round) =>
    SIDES.filter((side) => round[side].status !== quiet[side].status).map((side) => round[side]),
  );
}
