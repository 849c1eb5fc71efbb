// Leads of kind `slower`: calls that a probe timed, and that take far longer on the diff in every round.

import { clip } from "../base/text.ts";
import type { Side } from "../model/change.ts";
import type { NewLead } from "../model/lead.ts";
import type { JobContext } from "../runs/job-context.ts";
import { duration } from "../runs/probe.ts";
import { addProvenLeads, loadLeads } from "../store/leads.ts";
import type { Overlay } from "../trees/overlay.ts";
import { type Cause, findCauses } from "./causes.ts";

const ROUNDS = 5;
const FACTOR = 3;
/** Below this, whether a call was inlined makes such a factor. */
const LEAST_MS = 0.001;

/** Runs the probe with nothing else running, and gives each label's time for one call. */
type Timer = (side: Side, overlay?: Overlay) => Promise<Map<string, number>>;

interface Timed {
  label: string;
  parent: number[];
  diff: number[];
}

/** Stores the leads, and returns their ids. */
export async function findSlowdowns(
  job: JobContext,
  labels: string[],
  time: Timer,
  checkFor: (label: string) => NewLead["check"],
): Promise<string[]> {
  let slower = labels.map((label): Timed => ({ label, parent: [], diff: [] }));
  for (let round = 0; round < ROUNDS && slower.length > 0; round++) {
    // The sides take turns to go first, so that a load that comes and goes cannot keep meeting the same one.
    for (const side of round % 2 ? (["diff", "parent"] as const) : (["parent", "diff"] as const)) {
      const costs = await time(side);
      for (const each of slower) each[side].push(costs.get(each.label) ?? Number.NaN);
    }
    slower = slower.filter(
      ({ parent, diff }) => Number(diff[round]) >= Math.max(LEAST_MS, FACTOR * Number(parent[round])),
    );
  }
  const limitOf = ({ parent }: Timed): number => Math.max(LEAST_MS, FACTOR * Math.min(...parent));
  const causes = await findCauses(job, {
    symptoms: slower,
    textOf: ({ label }) => label,
    async goneWith(overlay, suspects) {
      const costs = await time("diff", overlay);
      return suspects.filter((each) => (costs.get(each.label) ?? Infinity) < limitOf(each));
    },
  });
  const known = loadLeads(job.review.folder).leads;
  const found = slower.map((each): NewLead => {
    const [parent, diff] = [Math.min(...each.parent), Math.min(...each.diff)];
    const { location, key } = causes.get(each) as Cause;
    const check = checkFor(each.label);
    // With the check of an earlier run of this probe, the lead keeps its id.
    const same = known.find(
      (lead) => lead.kind === "slower" && lead.check.code === check.code && lead.check.probe?.label === each.label,
    );
    return {
      kind: "slower",
      location,
      cause: key,
      summary: `${clip(each.label, 300)} takes ${Math.floor(diff / parent)} times as long`,
      parent: duration(parent),
      diff: duration(diff),
      check: same?.check ?? { ...check, underMs: limitOf(each) },
    };
  });
  // The rounds were its reruns.
  const said = ({ check, parent, diff }: NewLead): string =>
    `${check.probe?.label} took ${parent} and now takes ${diff}`;
  return addProvenLeads(job.review.folder, found, said).map(({ id }) => id);
}
