// Runs one script twice on each tree, and makes leads of the differences.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { masked } from "../base/secrets.ts";
import { noVerdict } from "../base/stop.ts";
import type { Difference, ProbeResult } from "../evidence/probe.ts";
import { compare } from "../evidence/probe.ts";
import { probeLeads } from "../evidence/probe-leads.ts";
import { findSlowdowns } from "../evidence/slowdowns.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Side } from "../model/change.ts";
import { pathOn, SIDES } from "../model/change.ts";
import type { NewLead } from "../model/lead.ts";
import type { Note } from "../model/note.ts";
import type { Review } from "../model/review.ts";
import type { Setting } from "../runs/in-tree.ts";
import { inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { Observed } from "../runs/probe.ts";
import { buildAndObserve, seenIn } from "../runs/probe.ts";
import { layOutProbe, type ProbeScript, whereProbesRun } from "../runs/probe-script.ts";
import type { Followed } from "../runs/routes.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { addLeads } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { canaryOver } from "../trees/canary.ts";
import type { Overlay } from "../trees/overlay.ts";
import { resetUnlessKnown } from "../trees/reset.ts";

const SLOW_MS = 500;
const MAX_NARROWED = 500;

export interface ProbeInput {
  /** The script's name, whose ending tells its language. */
  file: string;
  code: string;
  at?: string;
  run?: string;
}

export type ProbeSummary = Omit<ProbeResult, "all"> & {
  file: string;
  timed: number;
  slower: number;
  leads: string[];
  notes: Note[];
};

export async function probeJob(job: JobContext, input: ProbeInput): Promise<ProbeSummary> {
  const { review } = job;
  const { folder, trees } = review;
  const { file: name, code, at, run } = input;
  await resetUnlessKnown(trees.parent);
  const scriptIn = (followed: Followed): ProbeScript =>
    layOutProbe(name, code, { ...whereProbesRun(followed), at, run });
  const { path } = scriptIn(job.followed(trees.parent));
  const changes = await watchCheckout(review);

  let lastMs = 0;
  const observeOn = async (side: Side, setting: Setting = {}, only?: string[]): Promise<Observed> => {
    const { value, ms } = await inTree(job, trees[side], setting, (each) =>
      buildAndObserve(each, trees[side], scriptIn(each.followed), only),
    );
    lastMs = ms;
    if (value.ending !== "hung") job.limits.saw(trees[side].path, ms);
    return value;
  };
  const twice = async (side: Side): Promise<Observed[]> => {
    const first = await observeOn(side);
    if (first.ending === "unbuilt")
      throw noVerdict(
        "build-failed",
        `The ${side} does not build:\n${first.output}`,
        "Mend the build, or go on with verify.",
      );
    // A second hang would show nothing new, at the price of another time limit.
    return first.ending === "hung" ? [first] : [first, await observeOn(side)];
  };

  const { all, leads, ...result } = await job.stage("probe", async () => {
    let parent = await twice("parent");
    if (parent[0]?.ending === "crashed" && job.mayLackSomething() && (await job.awaitBaseline()))
      parent = await twice("parent");
    job.limits.setPaced();
    const compared = compare(parent, await twice("diff"));
    if (compared.differences === 0) await requireReach(review, parent, (overlay) => observeOn("diff", { overlay }));
    const only =
      lastMs > SLOW_MS ? await enoughToShow(compared.all, (side, some) => observeOn(side, {}, some)) : undefined;
    const checkFor = (
      { label, parent: expected }: Pick<Difference, "label" | "parent">,
      some?: string[],
    ): NewLead["check"] => ({
      path,
      code,
      probe: { file: name, at, run, label, expected, only: some },
    });
    const found = await probeLeads(
      job,
      compared.all,
      (each) => checkFor(each, only),
      (overlay) => observeOn("diff", { overlay }, only),
    );
    const ids = addLeads(folder, found).map(({ id }) => id);
    const timed = [...(parent[0]?.costs.keys() ?? [])];
    const slower = await findSlowdowns(
      job,
      timed,
      async (side, overlay) => (await observeOn(side, { overlay, alone: true })).costs,
      (label) => checkFor({ label, parent: "" }),
    );
    return { ...compared, leads: [...ids, ...slower], timed: timed.length, slower: slower.length };
  });

  const file = join(folder, "probes", `${name}.differences.json`);
  replaceFile(
    file,
    `[\n${masked(all)
      .map((difference) => JSON.stringify(difference))
      .join(",\n")}\n]\n`,
  );
  const { inputs, differences, unsteady, warnings } = result;
  const notes = await changes();
  const record = {
    notes,
    file: name,
    inputs,
    differences,
    unsteady,
    warnings,
    cost: job.stages.probe ?? { calls: 0, ms: 0 },
  };
  store(folder, "probes", [...(load(folder, "probes") ?? []).filter((each) => each.file !== name), record]);
  return { ...result, file, leads, notes };
}

/** The labels that differ, unless they need the other calls to have run first, as after a cache was filled. */
async function enoughToShow(
  differences: Difference[],
  observeOnly: (side: Side, labels: string[]) => Promise<Observed>,
): Promise<string[] | undefined> {
  if (differences.length === 0 || differences.length > MAX_NARROWED) return undefined;
  const labels = differences.map(({ label }) => label);
  for (const side of SIDES) {
    const observed = await observeOnly(side, labels);
    if (differences.some((each) => seenIn(observed, each.label) !== each[side])) return undefined;
  }
  return labels;
}

/** No difference is evidence only if the probe runs this tree's copy of the changed code. */
async function requireReach(
  { trees, files }: Review,
  parent: Observed[],
  observeWith: (overlay: Overlay) => Promise<Observed>,
): Promise<void> {
  const canary = canaryOver(trees.diff, files.flatMap((file) => pathOn("diff", file) ?? []).filter(isProductFile));
  if (canary.size === 0) return;
  const broken = await observeWith(canary);
  if (broken.ending !== "finished" || compare(parent, [broken]).differences > 0) return;
  throw noVerdict(
    "probe-never-reached",
    "The probe saw no difference, but it also saw none with the changed files broken, so it never reached them.",
    "Import the changed code by a path from the repository's root, such as ./src/price.js, and not from the live checkout or an installed copy.",
  );
}
