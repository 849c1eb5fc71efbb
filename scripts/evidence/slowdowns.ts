// Leads of kind `slower`: calls that a probe timed, and that take far longer on the diff in every round.

import { clip } from "../base/text.ts";
import type { Side } from "../model/change.ts";
import type { Check, Script } from "../model/check.ts";
import type { NewLead } from "../model/lead.ts";
import { runScript } from "../runs/cases.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { RunOptions } from "../runs/kept.ts";
import { duration } from "../runs/probe.ts";
import { addProvenLeads } from "../store/leads.ts";
import type { Overlay } from "../trees/overlay.ts";
import { type Cause, findCauses, optionsForUndoing } from "./causes.ts";
import type { LinesRun } from "./likely-place.ts";

const ROUNDS = 5;
const FACTOR = 3;
/** Below this, whether a call was inlined makes such a factor. */
const LEAST_MS = 0.001;

interface Timed {
  label: string;
  parent: number[];
  diff: number[];
}

/** Stores the leads, and returns their ids. */
export async function findSlowdowns(
  job: JobContext,
  script: Script,
  labels: string[],
  linesOf: (timed: Timed) => LinesRun,
): Promise<string[]> {
  const time = async (side: Side, options: RunOptions): Promise<Map<string, number>> =>
    (await runScript(job, job.review.trees[side], script, { ...options, alone: true })).costs;
  let slower = labels.map((label): Timed => ({ label, parent: [], diff: [] }));
  for (let round = 0; round < ROUNDS && slower.length > 0; round++) {
    // The sides take turns to go first, so that a load that comes and goes cannot keep meeting the same one.
    for (const side of round % 2 ? (["diff", "parent"] as const) : (["parent", "diff"] as const)) {
      const costs = await time(side, { purpose: `timing ${round}` });
      for (const each of slower) each[side].push(costs.get(each.label) ?? Number.NaN);
    }
    slower = slower.filter(
      ({ parent, diff }) => Number(diff[round]) >= Math.max(LEAST_MS, FACTOR * Number(parent[round])),
    );
  }
  if (slower.length === 0) return [];
  const limitOf = ({ parent }: Timed): number => Math.max(LEAST_MS, FACTOR * Math.min(...parent));
  const checkOf = (each: Timed): Check => ({ kind: "timing", script, label: each.label, underMs: limitOf(each) });
  const confined = await optionsForUndoing(job, slower.map(checkOf));
  const goneWith = async (overlay: Overlay, suspects: Timed[]): Promise<Timed[]> => {
    const costs = await time("diff", { ...confined, overlay, purpose: "timing" });
    return suspects.filter((each) => (costs.get(each.label) ?? Infinity) < limitOf(each));
  };
  const causes = await findCauses(job, {
    symptoms: slower,
    textOf: ({ label }) => label,
    linesOf,
    goneWith: confined && goneWith,
  });
  const found = slower.map((each): NewLead => {
    const [parent, diff] = [Math.min(...each.parent), Math.min(...each.diff)];
    const { key, ...place } = causes.get(each) as Cause;
    return {
      kind: "slower",
      ...place,
      cause: key,
      summary: `${clip(each.label, 300)} takes ${Math.floor(diff / parent)} times as long`,
      parent: duration(parent),
      diff: duration(diff),
      check: checkOf(each),
    };
  });
  // The rounds were its reruns.
  const said = ({ check, parent, diff }: NewLead): string =>
    `${"label" in check && check.label} took ${parent} and now takes ${diff}`;
  return addProvenLeads(job.review.folder, found, said).map(({ id }) => id);
}
