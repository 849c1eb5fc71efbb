// Makes one lead for each cause of a probe's differences.

import { clip, count } from "../base/text.ts";
import type { NewLead } from "../model/lead.ts";
import { shapeOf } from "../model/lead.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { Observed } from "../runs/probe.ts";
import { seenIn } from "../runs/probe.ts";
import type { Overlay } from "../trees/overlay.ts";
import type { Cause } from "./causes.ts";
import { findCauses } from "./causes.ts";
import type { Difference } from "./probe.ts";
import { calledIn, simplestFirst } from "./probe.ts";

const MAX_LEADS = 12;

/** `observeWith` runs the probe on the diff with something laid over it. */
export async function probeLeads(
  job: JobContext,
  differences: Difference[],
  checkFor: (difference: Difference) => NewLead["check"],
  observeWith: (overlay: Overlay) => Promise<Observed>,
): Promise<NewLead[]> {
  const causes = await findCauses(job, {
    symptoms: differences,
    textOf: ({ diff }) => diff,
    async goneWith(overlay, suspects) {
      const observed = await observeWith(overlay);
      return suspects.filter(({ label, parent }) => seenIn(observed, label) === parent);
    },
  });
  const groups = new Map<string, Difference[]>();
  for (const each of simplestFirst(differences)) {
    const key = causes.get(each)?.key ?? `${each.kind} ${calledIn(each)} ${shapeOf(each.parent)} ${shapeOf(each.diff)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(each);
  }
  // The rare ones first: what differs everywhere is usually what the author meant.
  const rarestFirst = [...groups.values()].sort((one, other) => one.length - other.length);
  const kept =
    rarestFirst.length > MAX_LEADS ? [...rarestFirst.slice(0, MAX_LEADS - 2), ...rarestFirst.slice(-2)] : rarestFirst;
  return kept.map((members) => {
    const first = members[0] as Difference;
    const { location, key } = causes.get(first) as Cause;
    const more = members.length > 1 ? `, and ${count(members.length - 1, "more input")}` : "";
    return {
      kind: "probe",
      location,
      cause: key,
      summary: `${clip(first.label, 300)} differs${more}`,
      parent: first.parent,
      diff: first.diff,
      check: checkFor(first),
    };
  });
}
