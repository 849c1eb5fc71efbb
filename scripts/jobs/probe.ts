// Runs one script on both trees and shows its differences at once. Their proof and their causes follow.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { masked } from "../base/secrets.ts";
import { noVerdict } from "../base/stop.ts";
import { type Cause, findCauses, optionsForUndoing } from "../evidence/causes.ts";
import { narrowToDiffering } from "../evidence/differing-cases.ts";
import type { LinesRun } from "../evidence/likely-place.ts";
import { compare, type Difference, type ProbeResult } from "../evidence/probe.ts";
import { isOf, linesRunBy, stillToProve, storeProbeLeads } from "../evidence/probe-leads.ts";
import { proveLeads } from "../evidence/prove-leads.ts";
import { measurable, mostTellingFirst, ranChangedLine } from "../evidence/reach.ts";
import { inRound, Reruns, SECOND_RUN_MS, trialOf, WHOLE_PROOF_MS } from "../evidence/reruns.ts";
import { findSlowdowns } from "../evidence/slowdowns.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { pathOn, type Side } from "../model/change.ts";
import { type CheckOf, contentOf, type Script } from "../model/check.ts";
import type { Lead } from "../model/lead.ts";
import type { Note } from "../model/note.ts";
import { RERUNS } from "../model/steadiness.ts";
import { outcomeOfCase, runScript } from "../runs/cases.ts";
import type { JobContext } from "../runs/job-context.ts";
import { forgetRuns } from "../runs/kept.ts";
import type { Observed } from "../runs/probe.ts";
import { PRIORITY } from "../runs/scheduler.ts";
import { watchCheckout } from "../runs/surroundings.ts";
import { loadLeads } from "../store/leads.ts";
import { load, store } from "../store/state.ts";
import { canaryOver } from "../trees/canary.ts";
import type { Overlay } from "../trees/overlay.ts";

export type ProbeSummary = Omit<ProbeResult, "all"> & {
  file: string;
  timed: number;
  slower: number;
  leads: string[];
  notes: Note[];
};

type Runs = Record<Side, Observed[]>;

/** Those after the second. */
const LATER_ROUNDS = Array.from({ length: RERUNS - 1 }, (_, at) => at + 3);

const labelsOf = (differences: Difference[]): string[] => differences.map(({ label }) => label);

export async function probeJob(job: JobContext, script: Script): Promise<ProbeSummary> {
  const { review, worker } = job;
  const changes = await watchCheckout(review);
  const reruns = new Reruns(job);
  const cover = measurable(review.files).map(({ path }) => path);
  const runs: Runs = { parent: [], diff: [] };
  const round = async (number: number, needed?: string[]): Promise<void> => {
    await reruns.onBothSides(async (side) => {
      const options = { ...inRound(number), cover: number === 1 && side === "diff" ? cover : undefined };
      runs[side][number - 1] = await runScript(job, review.trees[side], script, options, needed);
      if (side === "parent") job.limits.setPaced();
    });
  };
  const linesOf = ({ label }: { label: string }): LinesRun => linesRunBy(runs.diff, label);
  let slower: string[] = [];
  const summary = (causes?: Map<string, Cause>, notes: Note[] = []): ProbeSummary => {
    const { all, ...result } = compare(runs.parent, runs.diff);
    mostTellingFirst(runs.diff[0]?.linesRun ?? {}, labelsOf(all));
    const leads = storeProbeLeads(review, script, all, [...runs.diff, ...runs.parent], causes).map(({ id }) => id);
    const file = storeProbe(job, script, { ...result, all }, runs, notes);
    return { ...result, file, notes, leads: [...leads, ...slower], timed: timedIn(runs).length, slower: slower.length };
  };

  const runMs = await job
    .stage("probe", async () => {
      await round(1);
      if (runs.parent[0]?.ending !== "finished" && job.mayLackSomething() && (await job.awaitBaseline()))
        await round(1);
      requireBuilt(runs);
      const ms = Math.max(...[...runs.parent, ...runs.diff].map((run) => run.ms));
      if (compare(runs.parent, runs.diff).differences === 0) await requireReach(job, script, runs);
      // The answer says how many are slower, so it waits for their times.
      slower = await findSlowdowns(job, script, timedIn(runs), linesOf);
      if (ms >= SECOND_RUN_MS) worker.publish("answered", summary());
      else await round(2);
      if (ms >= WHOLE_PROOF_MS) worker.publish("answered", summary());
      return ms;
    })
    .catch((error: unknown) => {
      forgetRuns(job, script);
      throw error;
    });

  const caseOf = (label: string): CheckOf<"case"> => ({ kind: "case", script, label });
  const unproven = (): Lead[] => loadLeads(review.folder).leads.filter((lead) => !lead.result && isOf(script, lead));
  const toProve = (): Difference[] =>
    stillToProve(review, script, compare(runs.parent, runs.diff).all, [...runs.diff, ...runs.parent]);
  await job.goOnAs(PRIORITY.proof);
  let isNarrowed = false;
  await job.stage("proof", async () => {
    await round(2);
    const differing = labelsOf(toProve());
    isNarrowed = await narrowToDiffering(reruns, script, runs, differing);
    await reruns.runInAdvance(differing.slice(0, 1).map((label) => trialOf(caseOf(label))));
    if (differing.length > 0) for (const number of LATER_ROUNDS) await round(number, differing);
    // Nobody has seen the leads of a quick script yet, so they can wait for their causes.
    if (runMs >= WHOLE_PROOF_MS) summary();
    await proveLeads(job, unproven());
  });
  if (runMs >= WHOLE_PROOF_MS) {
    worker.publish("proven", summary());
    await job.goOnAs(PRIORITY.extra);
  }

  const causes = await job.stage("causes", async () => {
    const all = toProve();
    const confined = await optionsForUndoing(
      job,
      all.slice(0, 1).map(({ label }) => caseOf(label)),
    );
    const goneWith = async (overlay: Overlay, suspects: Difference[]): Promise<Difference[]> => {
      const run = await runScript(job, review.trees.diff, script, { ...confined, overlay }, labelsOf(suspects));
      return suspects.filter(({ label }) => outcomeOfCase(caseOf(label), run, runs.parent).status === "passed");
    };
    const found = await findCauses(job, {
      symptoms: all,
      textOf: ({ diff }: Difference) => diff,
      linesOf,
      goneWith: confined && goneWith,
    });
    return new Map([...found].map(([{ label }, cause]) => [label, cause]));
  });
  summary(causes);
  await job.stage("proof", async () => {
    // The cases that were left out get their last rounds too, in which one may still flip on the diff.
    const later: Observed[] = [];
    if (isNarrowed)
      for (const number of LATER_ROUNDS) later.push(await runScript(job, review.trees.diff, script, inRound(number)));
    if (compare(runs.parent, [...runs.diff, ...later]).differences > compare(runs.parent, runs.diff).differences) {
      for (const number of LATER_ROUNDS) await round(number);
      summary(causes);
    }
    await proveLeads(job, unproven());
  });
  return summary(causes, await changes());
}

const timedIn = ({ parent }: Runs): string[] => [...(parent[0]?.costs.keys() ?? [])];

/** Stores what the report needs, and returns the file that lists every difference. */
function storeProbe(
  { review, stages }: JobContext,
  script: Script,
  result: ProbeResult,
  runs: Runs,
  notes: Note[],
): string {
  const { folder } = review;
  const file = join(folder, "probes", `${script.file}.differences.json`);
  const lines = masked(result.all).map((each) => JSON.stringify(each));
  replaceFile(file, `[\n${lines.join(",\n")}\n]\n`);
  const { inputs, differences, unsteady, warnings } = result;
  const sum = (field: "calls" | "ms"): number => Object.values(stages).reduce((total, each) => total + each[field], 0);
  const record = {
    ...{ id: hash(contentOf(script)), file: script.file, inputs, differences, unsteady, warnings, notes },
    cases: hash(script.code),
    coverage: runs.diff[0]?.coverage,
    cost: { calls: sum("calls"), ms: sum("ms") },
  };
  const known = load(folder, "probes") ?? [];
  const at = known.findIndex(({ id }) => id === record.id);
  store(folder, "probes", at < 0 ? [...known, record] : known.with(at, record));
  return file;
}

function requireBuilt(runs: Runs): void {
  for (const [side, [run]] of Object.entries(runs)) {
    if (run?.ending !== "unbuilt") continue;
    throw noVerdict(
      "build-failed",
      `The ${side} does not build:\n${run.output}`,
      "Mend the build, or go on with verify.",
    );
  }
}

/** No difference is evidence only if the probe runs this tree's copy of the changed code. */
async function requireReach(job: JobContext, script: Script, runs: Runs): Promise<void> {
  const { trees, files } = job.review;
  const overlay = canaryOver(trees.diff, files.flatMap((file) => pathOn("diff", file) ?? []).filter(isProductFile));
  if (overlay.size === 0 || ranChangedLine(files, runs.diff[0]?.coverage)) return;
  const broken = await runScript(job, trees.diff, script, { overlay });
  if (broken.ending !== "finished" || compare(runs.parent, [broken]).differences > 0) return;
  throw noVerdict(
    "probe-never-reached",
    "The probe saw no difference, but it also saw none with the changed files broken, so it never reached them.",
    "Import the changed code by a path from the repository's root, such as ./src/price.js, and not from the live checkout or an installed copy.",
  );
}
