// Compares all that a script observed on the two sides. The parent is the oracle.

import { badInput } from "../base/stop.ts";
import { differingFields, isAllNoise, type ShownField, shownField } from "../model/difference.ts";
import { NOT_OBSERVED, type Observation, shownObservation } from "../model/observation.ts";
import { type Observed, seenInAll } from "../runs/probe.ts";

export interface Difference {
  kind: string;
  label: string;
  parent: string;
  diff: string;
  /** Absent where the values differ as a whole. */
  fields?: ShownField[];
}

export interface ProbeResult {
  /** The cases that were compared. */
  inputs: number;
  differences: number;
  equal: number;
  /** The cases that were dropped because the parent's runs agree on nothing of them. */
  unsteady: number;
  /** Named cases that fail on both sides in the same way, which is usually the script's own mistake. */
  failOnBoth: { label: string; error: string }[];
  groups: {
    kind: string;
    count: number;
    functions: { name: string; count: number }[];
    examples: Omit<Difference, "kind">[];
  }[];
  warnings: string[];
  all: Difference[];
}

const EXAMPLES = 5;
const FUNCTIONS = 8;
export const MISSING_ON_DIFF = "missing on the diff";
const VARIES = "varies on the diff";
const KINDS = [
  "value → error",
  "value → no result",
  "other value",
  "error → value",
  "error → no result",
  "other error",
  "no result → value",
  "no result → error",
  "other no result",
  VARIES,
  MISSING_ON_DIFF,
  "missing on the parent",
];

export function compare(parent: Observed[], diff: Observed[]): ProbeResult {
  checkUsable(parent);
  const labels = new Set(
    [...parent, ...diff].flatMap((run) => [...run.observations.keys(), run.stoppedOn ?? []].flat()),
  );
  const tally = { inputs: 0, unsteady: 0, unreached: 0, bothFail: 0 };
  const all: Difference[] = [];
  const failOnBoth: ProbeResult["failOnBoth"] = [];
  for (const label of labels) {
    const before = seenInAll(parent, label, "parent");
    const after = seenInAll(diff, label, "diff");
    const [first] = before;
    const found = after.map((each) => differingFields(before, each));
    const at = found.findIndex((fields) => fields.length > 0);
    const [differing, fields] = [after[at], found[at]?.map(shownField)];
    if (!first || after.length === 0) tally.unreached++;
    else if (!differing && isAllNoise(before)) tally.unsteady++;
    else {
      tally.inputs++;
      const error = failureOf(first);
      if (error && after.every(failureOf)) tally.bothFail++;
      if (!differing && error && !parent[0]?.sweeps.has(label)) failOnBoth.push({ label, error });
      if (!differing) continue;
      all.push({
        kind: found.every((each) => each.length > 0) ? kindOf(first, differing) : VARIES,
        label,
        parent: shownObservation(first),
        diff: shownObservation(differing),
        ...(fields?.some(({ path }) => path) && { fields }),
      });
    }
  }

  const warnings = [...endings("parent", parent), ...endings("diff", diff)];
  const warn = (count: number, text: string): unknown => count > 0 && warnings.push(`${count} ${text}`);
  warn(tally.unreached, "inputs were not compared, because one side stopped before them.");
  warn(
    tally.bothFail * 2 > tally.inputs ? tally.bothFail : 0,
    `of ${tally.inputs} calls fail on both sides, and so show little.`,
  );
  warn(parent[0]?.repeats ?? 0, "labels repeat, and are paired by their order. Put the input in the label.");
  warn(diff[0]?.malformed.length ?? 0, "lines on the diff are not in the line format.");
  if (tally.inputs === 0) warnings.push("No input could be compared, so this probe is no evidence.");
  const { inputs, unsteady } = tally;
  return {
    inputs,
    differences: all.length,
    equal: inputs - all.length,
    unsteady,
    failOnBoth,
    groups: grouped(all),
    warnings,
    all,
  };
}

/** What a case that failed said: an error, a hang, or a command's exit status and last words. */
function failureOf(seen: Observation): string | undefined {
  const { exit = "0", stderr = "", stdout = "" } = seen.parts ?? {};
  if (seen.status === "value") return exit === "0" ? undefined : `exit ${exit}: ${lastWords(stderr || stdout)}`;
  return shownObservation(seen);
}

const lastWords = (output: string): string => output.trim().replace(/(\n[ \t].*){2,}/g, "");

function checkUsable(parent: Observed[]): void {
  const bad = parent.find((run) => run.malformed.length > 0);
  if (bad) {
    throw badInput(
      "probe-malformed",
      `The probe wrote a line that is not in the line format: ${JSON.stringify(bad.malformed[0])}`,
      "Write `value` or `error`, a tab, the label, a tab and the text, with any line break in them as \\n.",
    );
  }
  if (parent.some((run) => run.observations.size > 0)) return;
  const [run] = parent;
  const how = run && (run.ending !== "finished" || run.stoppedOn !== undefined) ? ` It ${stop(run)}.` : "";
  throw badInput(
    "probe-empty",
    `The probe observed nothing on the parent.${how}${run?.output ? ` Output: ${run.output}` : ""}`,
    `Call the helper at least once, and import only what the parent has, by paths from the repository's root or from --at. Log: ${run?.log}`,
  );
}

function kindOf(before: Observation, after: Observation): string {
  if (after === NOT_OBSERVED) return MISSING_ON_DIFF;
  if (before === NOT_OBSERVED) return "missing on the parent";
  const [from, to] = [before, after].map(({ status }) =>
    status === "value" || status === "error" ? status : "no result",
  );
  return from === to ? `other ${from}` : `${from} → ${to}`;
}

function stop(run: Observed): string {
  if (run.ending === "full") return "reached the size limit for observations";
  const verb = run.ending === "hung" ? "hung" : "stopped";
  return run.stoppedOn === undefined ? `${verb} outside any call` : `${verb} on ${run.stoppedOn.slice(0, 200)}`;
}

function endings(side: string, runs: Observed[]): string[] {
  const run = runs.find((each) => each.ending !== "finished" || each.stoppedOn !== undefined);
  if (!run) return [];
  const unloaded = run.ending === "crashed" && run.observations.size === 0 && run.stoppedOn === undefined;
  const output = run.ending === "crashed" && run.output ? `: ${run.output}` : "";
  return [
    `The script ${unloaded ? `does not load on the ${side}` : `${stop(run)} on the ${side}`}${output} (log: ${run.log})`,
  ];
}

/** The function that a label names, as in `parse("x")`. */
export const calledIn = ({ label }: Difference): string => /^[\w$.:]*/.exec(label)?.[0] ?? "";

/** Examples spread over the functions, then over the outcomes, so that one cause does not fill the list. */
function examplesOf(shortestFirst: Difference[]): Difference[] {
  const chosen = new Set<Difference>();
  const outcomeOf = (each: Difference): string => `${calledIn(each)}\n${each.parent}\n${each.diff}`;
  for (const keyOf of [calledIn, ({ diff }: Difference) => diff, outcomeOf, ({ label }: Difference) => label]) {
    const seen = new Set([...chosen].map(keyOf));
    for (const each of shortestFirst) {
      if (chosen.size === EXAMPLES) return [...chosen];
      const key = keyOf(each);
      if (!seen.has(key)) chosen.add(each);
      seen.add(key);
    }
  }
  return [...chosen];
}

export function simplestFirst(all: Difference[]): Difference[] {
  const size = ({ label, parent, diff }: Difference): number => label.length * 4 + parent.length + diff.length;
  return all.toSorted((one, other) => size(one) - size(other));
}

function grouped(all: Difference[]): ProbeResult["groups"] {
  return KINDS.flatMap((kind) => {
    const members = simplestFirst(all.filter((each) => each.kind === kind));
    const counts = new Map<string, number>();
    for (const subject of members.map(calledIn)) counts.set(subject, (counts.get(subject) ?? 0) + 1);
    const functions = [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, FUNCTIONS)
      .map(([name, count]) => ({ name, count }));
    const examples = examplesOf(members).map(({ kind: _, ...example }) => example);
    return members.length > 0 ? [{ kind, count: members.length, functions, examples }] : [];
  });
}
