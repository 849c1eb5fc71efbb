// Stage 2, as the steps see it: waits for the trees and the parent's baseline, and lets only a green one through.

import { Stop } from "../base/stop.ts";
import { clip, oneLine } from "../base/text.ts";
import { isStoppedBy } from "../model/red-baseline.ts";
import type { Baseline, Started } from "../model/review.ts";
import { load, store } from "../store/state.ts";
import { awaitJob, startEarly } from "../worker/await.ts";

const RED =
  "Pre-existing test failures on the parent revision. JIT review requires a green parent baseline — please fix those first.";
const MAX_LISTED = 20;

export function expectBaseline(folder: string): void {
  startEarly(folder, "baseline", {});
}

export async function requireBaseline(review: Started, deadline: number, allowRed: boolean = false): Promise<Baseline> {
  const baseline =
    load(review.folder, "baseline") ?? (await awaitJob<Baseline>(review.folder, "baseline", {}, deadline));
  if (!isStoppedBy(baseline, review)) return baseline;
  if (!allowRed) throw redBaseline(review, baseline);
  store(review.folder, "baseline", { ...baseline, accepted: true });
  return baseline;
}

function redBaseline({ test }: Started, { failures, log, notes }: Baseline): Stop {
  const listed = failures.slice(0, MAX_LISTED).map((name) => `  - ${clip(oneLine(name), 200)}`);
  if (failures.length > MAX_LISTED) listed.push(`  - and ${failures.length - MAX_LISTED} more`);
  const lines = [
    `${test.command} failed on the parent${failures.length ? ":" : "."}`,
    ...listed,
    ...notes,
    `Log: ${log}`,
  ];
  const hint = `${lines.join("\n")}\nTell the user. Only if they say to go on anyway, repeat this step with --allow-red-baseline.`;
  return new Stop("redBaseline", { code: "red-baseline", message: RED, hint, failures, log });
}
