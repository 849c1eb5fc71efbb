// Stage 2, as the worker does it: installs what `--setup` asks for, then runs the declared command on the parent.

import { join } from "node:path";
import { readText } from "../base/read.ts";
import { noVerdict, Stop } from "../base/stop.ts";
import { clip } from "../base/text.ts";
import { watchFiles } from "../git/watch.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { pathOn } from "../model/change.ts";
import type { Baseline, Tree } from "../model/review.ts";
import { runBaseline } from "../runs/baseline.ts";
import { hasBuilds } from "../runs/run-files.ts";
import { cacheBaseline, cachedBaseline } from "../store/baseline-cache.ts";
import { load, store } from "../store/state.ts";
import { listDepartures, removeLeftovers } from "../trees/leftovers.ts";
import type { Lab } from "../worker/lab.ts";

const SETUP_LIMIT_MS = 30 * 60_000;

const lastWords = (output: string): string => clip(output.trim().split("\n").slice(-6).join("\n"), 1500);

export async function baselineJob(lab: Lab): Promise<Baseline> {
  const { review } = lab;
  const known = load(review.folder, "baseline") ?? (review.baselineKey && cachedBaseline(review.baselineKey));
  if (known) {
    store(review.folder, "baseline", known);
    return known;
  }
  const warnings = await watchFiles(review.repo);
  for (const tree of Object.values(review.trees)) await runSetup(lab, tree);

  const cover = review.files.flatMap((file) => pathOn("parent", file) ?? []).filter(isProductFile);
  const { parent } = review.trees;
  const before = await lab.journal.once("departures", () => listDepartures(review.repo, parent.path));
  const run = await lab.stage("baseline", () => runBaseline(lab.context(parent), review.declared, cover));
  const rebuilds = hasBuilds(parent.path, { ...review.declared, builds: run.builds });
  await removeLeftovers(review.repo, parent.path, before, rebuilds);
  if (run.status === "missing") {
    throw new Stop("noVerdict", {
      code: "runner-missing",
      message: `${review.declared.command} could not start on the parent, since a program is missing:\n${lastWords(readText(run.log) ?? "")}`,
      hint: "Install the project's dependencies in the repository, or give start a --setup command that installs them in each tree.",
      log: run.log,
    });
  }
  const baseline: Baseline = { ...run, cached: false, cost: lab.stages.baseline ?? { calls: 0, ms: 0 } };
  if (review.baselineKey && run.status === "green") cacheBaseline(review.baselineKey, review.repo, baseline);
  const noted = { ...baseline, notes: [...baseline.notes, ...(await warnings())] };
  store(review.folder, "baseline", noted);
  return noted;
}

export async function runSetup(lab: Lab, tree: Tree): Promise<void> {
  const { setup, declared } = lab.review;
  if (!setup) return;
  await lab.stage("setup", () =>
    lab.journal.once(`setup ${tree.path} ${tree.commit}`, async () => {
      const context = lab.context(tree, { limitMs: SETUP_LIMIT_MS });
      const exit = await context.exec({ shell: setup, cwd: join(tree.path, declared.cwd), role: "support" });
      if (exit.code === 0) return true;
      throw noVerdict(
        "setup-failed",
        `--setup failed in ${tree.path}:\n${lastWords(exit.output)}`,
        "Mend that command, then start again.",
      );
    }),
  );
}
