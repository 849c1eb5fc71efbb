// When a red baseline stops a review, and how the review goes on.

import { stepCommand } from "../base/text.ts";
import type { Baseline, Started } from "./review.ts";

/** Whether the baseline stops the review: it is red, and the user has not said to go on. */
export function isStoppedBy(baseline: Baseline, { allowRed }: Started): boolean {
  return baseline.status !== "green" && !baseline.accepted && !allowRed;
}

/** What to do about a review that its baseline has stopped, where a plain `verify` would only stop again. */
export function redRemedy(baseline: Baseline | undefined, review: Started): string | undefined {
  if (!baseline || !isStoppedBy(baseline, review)) return undefined;
  const goOn = stepCommand("verify", review.folder, "--allow-red-baseline");
  return `Tell the user that the parent's own tests fail. Only if they say to go on anyway, write plan.yaml if there is none and run ${goOn}`;
}
