// Stage 2, as the worker does it: runs the declared command on the parent, and finds out whose fault a red result is.

import { readText } from "../base/read.ts";
import { Stop } from "../base/stop.ts";
import { lastLines } from "../base/text.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { pathOn } from "../model/change.ts";
import type { Baseline, SuiteRun } from "../model/review.ts";
import { runBaseline } from "../runs/baseline.ts";
import { fromCheckout, inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { BASELINE_MS } from "../runs/time-limits.ts";
import { cacheBaseline, cachedBaseline } from "../store/cache.ts";
import { store } from "../store/state.ts";
import { diagnose } from "./diagnose.ts";

export async function baselineJob(job: JobContext): Promise<Baseline> {
  const { review } = job;
  const known = job.baseline ?? (review.baselineKey && cachedBaseline(review.baselineKey));
  if (known) {
    store(review.folder, "baseline", known);
    return known;
  }
  const changes = await watchCheckout(review);
  const cover = review.files.flatMap((file) => pathOn("parent", file) ?? []).filter(isProductFile);
  const limitMs = (): number => (review.timeoutSeconds ? review.timeoutSeconds * 1000 : BASELINE_MS);
  const runWith = async (paths: string[]): Promise<SuiteRun> => {
    const setting = { overlay: fromCheckout(review, paths), alone: paths.length > 0, limitMs };
    const { value, left } = await inTree(job, review.trees.parent, setting, (run) => runBaseline(run, cover));
    return { ...value, left };
  };
  const run = await job.stage("baseline", async () => {
    job.worker.progress("the project's suite on the parent");
    const first = await runWith([]);
    return first.status === "green" ? first : diagnose(review, first, runWith);
  });
  if (run.status === "missing") {
    throw new Stop("noVerdict", {
      code: "runner-missing",
      message: `${review.declared.command} could not start on the parent, since a program is missing:\n${lastLines(readText(run.log) ?? "")}`,
      hint: "Install the project's dependencies in the repository, or give start a --setup command that installs them in each tree.",
      log: run.log,
    });
  }
  const baseline: Baseline = { ...run, cached: false, cost: job.stages.baseline ?? { calls: 0, ms: 0 } };
  // Whether a copy will do depends on the diff, which the key leaves out.
  if (review.baselineKey && run.status === "green" && !baseline.copied)
    cacheBaseline(review.baselineKey, review.repo, baseline);
  const noted = { ...baseline, notes: [...baseline.notes, ...(await changes())] };
  store(review.folder, "baseline", noted);
  return noted;
}
