// Makes leads of a probe's differences: one for each named case, and one for each cause among those of a sweep.

import { clip, count } from "../base/text.ts";
import { indexBy } from "../languages/links.ts";
import { contentOf, type Script } from "../model/check.ts";
import { isWithdrawn, type Lead, type NewLead, shapeOf } from "../model/lead.ts";
import type { Review } from "../model/review.ts";
import type { Observed } from "../runs/probe.ts";
import { addLeads, loadLeads, updateLeads } from "../store/leads.ts";
import type { Cause } from "./causes.ts";
import { type LinesRun, likelyPlace } from "./likely-place.ts";
import { calledIn, type Difference, MISSING_ON_DIFF, simplestFirst } from "./probe.ts";

/** More named cases than this come from a loop, and are a sweep. */
const MAX_NAMED = 60;
const MAX_CAUSES = 20;

/** Those that are a lead each. */
function namedAmong(differences: Difference[], runs: Observed[]): Set<Difference> {
  // A script that does not load loses all its cases for one reason.
  const own = differences.filter(
    ({ label, kind }) => kind !== MISSING_ON_DIFF && !runs.some(({ sweeps }) => sweeps.has(label)),
  );
  return new Set(own.length > MAX_NAMED ? [] : own);
}

const labelOf = ({ check }: Lead): string => (check.kind === "case" ? check.label : "");
export const isOf = (script: Script, { check }: Lead): boolean =>
  "script" in check && contentOf(check.script) === contentOf(script);

/** A script that was mended and sent again shows most of its differences once more. */
const knownAs = (leads: Lead[], script: Script, { label, parent, diff }: Difference): Lead | undefined =>
  leads.find(
    (lead) =>
      lead.kind === "probe" &&
      labelOf(lead) === label &&
      lead.parent === parent &&
      lead.diff === diff &&
      !isWithdrawn(lead) &&
      !isOf(script, lead),
  );

/** Leaves out the differences that another script has proven. */
export function stillToProve({ folder }: Review, script: Script, all: Difference[], runs: Observed[]): Difference[] {
  const [{ leads }, named] = [loadLeads(folder), namedAmong(all, runs)];
  return all.filter((each) => !named.has(each) || !knownAs(leads, script, each)?.result);
}

/** The differences of each lead, with the one that speaks for them first. */
function groupsOf(differences: Difference[], runs: Observed[], causes?: Map<string, Cause>): Difference[][] {
  const named = namedAmong(differences, runs);
  const keyOf = (each: Difference): string[] => {
    if (each.kind === MISSING_ON_DIFF) return [each.kind];
    const shapes = each.fields?.map(({ path }) => shapeOf(path)) ?? [each.parent, each.diff].map(shapeOf);
    return [causes?.get(each.label)?.key ?? `${each.kind} ${calledIn(each)} ${shapes}`];
  };
  const swept = indexBy(simplestFirst(differences.filter((each) => !named.has(each))), keyOf);
  // The rare ones first: what differs everywhere is usually what the author meant.
  const groups = [...swept.values()].sort((one, other) => one.length - other.length);
  const rest = groups.splice(MAX_CAUSES - 1).flat();
  return [...[...named].map((each) => [each]), ...groups, ...(rest.length > 0 ? [rest] : [])];
}

/** Stores the leads as they now are, and returns them. One that was stored before keeps its id. */
export function storeProbeLeads(
  { folder, files }: Review,
  script: Script,
  differences: Difference[],
  runs: Observed[],
  causes?: Map<string, Cause>,
): Lead[] {
  const stored = loadLeads(folder).leads;
  const before = stored.filter((lead) => lead.kind === "probe" && isOf(script, lead));
  const leads = groupsOf(differences, runs, causes).map((members): Lead => {
    const first =
      members.find(({ label }) => before.some((lead) => labelOf(lead) === label)) ?? (members[0] as Difference);
    const { label, parent, diff, fields } = first;
    const known = knownAs(stored, script, first);
    if (known) return known;
    const { key, ...place }: Cause = causes?.get(label) ?? likelyPlace(files, diff, linesRunBy(runs, label));
    const more = members.length > 1 ? `, and ${count(members.length - 1, "more input")}` : "";
    const lead: NewLead = {
      ...{ kind: "probe", ...place, cause: key, parent, diff, fields, check: { kind: "case", script, label } },
      summary: `${clip(label, 300)} differs${more}`,
      result: before.find((each) => labelOf(each) === label)?.result,
    };
    const [added] = addLeads(folder, [lead]) as [Lead];
    const merged = before.filter((each) => each.id !== added.id && members.some((one) => one.label === labelOf(each)));
    updateLeads(
      folder,
      merged.map((each) => ({ ...each, sameAs: added.id })),
    );
    return added;
  });
  return leads;
}

export function linesRunBy(runs: Observed[], label: string): LinesRun {
  const { linesRun, coverage } = runs.find((run) => run.coverage) ?? {};
  return { lines: linesRun?.[label], coverage };
}
