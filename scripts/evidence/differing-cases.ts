// Lets the proof of a shell script run only the cases that differ, once these are seen to need none of the others.

import { SIDES, type Side } from "../model/change.ts";
import type { Script } from "../model/check.ts";
import { differingFields } from "../model/difference.ts";
import { freshRun } from "../runs/cases.ts";
import { keepRun, keptRun, runFile, subsetFile } from "../runs/kept.ts";
import { type Observed, observedIn, seenIn, seenInAll } from "../runs/probe.ts";
import { isShellScript } from "../runs/shell-cases.ts";
import { compare } from "./probe.ts";
import { inRound, type Reruns } from "./reruns.ts";

/**
 * `whole` are the first two rounds, and the third is the trial. Unless it agrees with them it is thrown away, since a case
 * that misses what an earlier one left would look like noise. Gives whether the others are left out from now on.
 */
export async function narrowToDiffering(
  reruns: Reruns,
  script: Script,
  whole: Record<Side, Observed[]>,
  only: string[],
): Promise<boolean> {
  const { job } = reruns;
  const { trees } = job.review;
  const { inputs } = compare(whole.parent, whole.diff);
  // A label that repeats is told from its twin by its place alone.
  const isPlain = [...whole.parent, ...whole.diff].every(({ ending, repeats }) => ending === "finished" && !repeats);
  if (!isShellScript(script) || !isPlain || only.length === 0 || only.length === inputs) return false;
  const file = subsetFile(job, script);
  if (!keptRun(file)) {
    const options = { ...inRound(3), only };
    const trial = await reruns.onBothSides((side) => freshRun(job, trees[side], script, options));
    const agrees = (side: Side): boolean => {
      const run = observedIn(trial[side]);
      return only.every((label) => {
        const seen = seenIn(run, label, side);
        return seen && differingFields(seenInAll(whole[side], label, side), seen).length === 0;
      });
    };
    const holds = SIDES.every(agrees);
    if (holds) for (const side of SIDES) keepRun(runFile(job, script, trees[side], options), trial[side]);
    keepRun(file, holds ? only : []);
  }
  return Boolean(keptRun<string[]>(file)?.length);
}
