// Proves that a test runs the tree's own copy of the changed code: by breaking that code for the test to notice.

import { existsSync } from "node:fs";
import { listed } from "../../base/text.ts";
import type { Reruns, Trial } from "../../evidence/reruns.ts";
import { isProductFile, isSourceFile } from "../../languages/file-roles.ts";
import { pathOn, type Side } from "../../model/change.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { PlannedTest } from "../../model/planned-tests.ts";
import type { Review, ReviewedFile } from "../../model/review.ts";
import { settle } from "../../model/steadiness.ts";
import { decide, type MissingPackage } from "../../model/verdict.ts";
import { CANARY, canaryOver } from "../../trees/canary.ts";
import { asBuilt } from "../../trees/reset.ts";

export type PlannedTrial = Trial & { test: PlannedTest };

/** The files to break, on each side. */
type Targets = Record<Side, string[]>;

/**
 * A test is held to the file of its risk's location, since another changed file may be the tree's own while that one
 * is live. Only once that file is known to be the tree's own does reaching any other changed file count.
 */
export async function proveReach(reruns: Reruns, all: PlannedTrial[], missing: MissingPackage): Promise<void> {
  const decisions = all.map((trial) => decide(trial, missing));
  const unproven = all.filter((_, at) => decisions[at] === "unproven");
  const catching = all.filter((_, at) => decisions[at] !== "unproven" && decisions[at]?.verdict === "catching");
  const { review } = reruns.job;
  const groups = new Map<string, PlannedTrial[]>();
  for (const trial of unproven) {
    const key = JSON.stringify(targetsOf(review, trial));
    groups.set(key, [...(groups.get(key) ?? []), trial]);
  }
  const own = new Set(catching.map((trial) => JSON.stringify(targetsOf(review, trial))));
  const everything = allTargets(review);
  const secondChance: PlannedTrial[] = [];
  for (const [key, trials] of groups) {
    await breakAndRun(reruns, JSON.parse(key) as Targets, trials);
    const isOwn = own.has(key) || trials.some((trial) => trial.proof?.reached);
    if (isOwn && key !== JSON.stringify(everything))
      secondChance.push(...trials.filter((trial) => !trial.proof?.reached));
  }
  if (secondChance.length > 0) await breakAndRun(reruns, everything, secondChance);
}

function targetsFor(files: ReviewedFile[]): Targets {
  const on = (side: Side): string[] => files.flatMap((file) => pathOn(side, file) ?? []);
  return { parent: on("parent"), diff: on("diff") };
}

function allTargets(review: Review, also?: ReviewedFile): Targets {
  return targetsFor(review.files.filter((file) => file === also || (isProductFile(file.path) && !file.submodule)));
}

function targetsOf(review: Review, trial: PlannedTrial): Targets {
  const { file } = trial.test.risk.location;
  const changed = review.files.find((each) => each.path === file || each.oldPath === file);
  if (changed && changed.status !== "deleted" && isProductFile(file)) return targetsFor([changed]);
  // Its name says that it is a test, but it may be `api-spec.js` or a helper under `tests/`.
  if (changed && changed.status !== "deleted" && isSourceFile(file)) return allTargets(review, changed);
  const everything = allTargets(review);
  const inChangedSubmodule = review.files.some((each) => each.submodule && file.startsWith(`${each.path}/`));
  if (everything.diff.length > 0 && !inChangedSubmodule) return everything;
  // The diff only deletes files, or changes manifests or a submodule: the location is what there is to break.
  const usable = isProductFile(file) && existsSync(asBuilt(review.trees.diff, file));
  return usable ? { parent: [file], diff: [file] } : everything;
}

async function breakAndRun(reruns: Reruns, targets: Targets, trials: PlannedTrial[]): Promise<void> {
  const ran = await reruns.onBothSides(async (side) => {
    const edits = canaryOver(reruns.job.review.trees[side], targets[side]);
    return edits.size > 0 ? reruns.run(side, trials, { overlay: edits, together: true }) : undefined;
  });
  for (const trial of trials) {
    const sides = (["diff", "parent"] as const).filter((side) => ran[side] && (side === "diff" || !trial.isPromise));
    const before = settle(trial);
    const blind = sides.find((side) => before.flaky || !noticed(before[side], ran[side]?.get(trial.check)?.outcome));
    const cause = blind
      ? `it never reached the changed code: breaking ${listed(targets[blind], 3)} in the ${blind} tree made no difference to it. ` +
        "Either it does not load that code, or it loads another copy (the live checkout, an installed package or an old build)"
      : "the diff changes no source file that it could be shown to run; put the risk's location in a source file that the test loads";
    trial.proof = sides.length > 0 && !blind ? { reached: true } : { reached: false, cause };
  }
}

function noticed(before: Outcome, after: Outcome | undefined): boolean {
  if (!after) return false;
  if (before.status !== "failed" || after.status !== "failed") return before.status !== after.status;
  return namesCanary(after) || before.failure.kind !== after.failure.kind;
}

function namesCanary(outcome: Outcome | undefined): boolean {
  return outcome?.status === "failed" && `${outcome.failure.message}${outcome.failure.detail}`.includes(CANARY);
}
