// Stage 2, as the steps see it: waits for the trees and the parent's baseline, and lets only a green one through.

import { masked } from "../base/secrets.ts";
import { isStoppedBy } from "../model/red-baseline.ts";
import type { Baseline, Started } from "../model/review.ts";
import { baselineStop } from "../render/red-baseline.ts";
import { load, store } from "../store/state.ts";
import { ask } from "./ask.ts";

export async function requireBaseline(review: Started, deadline: number, allowRed: boolean = false): Promise<Baseline> {
  const { folder } = review;
  const baseline =
    load(folder, "baseline") ??
    (await ask(folder, "baseline", {}, deadline, { sooner: () => load(folder, "baseline") }));
  refuseKnownRed(review, allowRed);
  return baseline;
}

/** For a step that does not wait: it goes on unless the baseline has already failed. */
export function refuseKnownRed(review: Started, allowRed: boolean = false): void {
  const baseline = load(review.folder, "baseline");
  if (!baseline || !isStoppedBy(baseline, review)) return;
  if (!allowRed) throw baselineStop(review, masked(baseline), load(review.folder, "scope")?.notes ?? []);
  store(review.folder, "baseline", { ...baseline, accepted: true });
}
