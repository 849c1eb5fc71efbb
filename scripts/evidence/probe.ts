// Compares what a probe observed on the two sides. The parent is the oracle.

import { badInput } from "../base/stop.ts";
import type { Observation } from "../model/observation.ts";
import type { Observed } from "../runs/probe.ts";
import { NOT_OBSERVED, seenIn } from "../runs/probe.ts";

export interface Difference {
  kind: string;
  label: string;
  parent: string;
  diff: string;
}

export interface ProbeResult {
  /** The inputs that were compared. */
  inputs: number;
  differences: number;
  /** The inputs that were dropped because runs of one side disagree. */
  unsteady: number;
  groups: {
    kind: string;
    count: number;
    functions: { name: string; count: number }[];
    examples: Omit<Difference, "kind">[];
  }[];
  warnings: string[];
  all: Difference[];
}

interface Seen {
  status: Observation["status"] | "no result" | "missing" | "unreached" | "unsteady";
  text: string;
}

const EXAMPLES = 5;
const FUNCTIONS = 8;
const KINDS = [
  "value → error",
  "value → no result",
  "other value",
  "error → value",
  "error → no result",
  "other error",
  "no result → value",
  "no result → error",
  "missing on the diff",
  "missing on the parent",
];
const MISSING: Seen = { status: "missing", text: NOT_OBSERVED };
const UNREACHED: Seen = { status: "unreached", text: "" };
const UNSTEADY: Seen = { status: "unsteady", text: "" };

export function compare(parent: Observed[], diff: Observed[]): ProbeResult {
  checkUsable(parent);
  const labels = new Set<string>();
  for (const run of [...parent, ...diff]) {
    for (const label of run.observations.keys()) labels.add(label);
    if (run.stoppedOn !== undefined) labels.add(run.stoppedOn);
  }
  const tally = { inputs: 0, unsteady: 0, newlyUnsteady: 0, unreached: 0, bothFail: 0 };
  const all: Difference[] = [];
  for (const label of labels) {
    const [before, after] = [steady(parent, label, true), steady(diff, label, false)];
    if (before === UNSTEADY || after === UNSTEADY) {
      tally.unsteady++;
      if (before !== UNSTEADY) tally.newlyUnsteady++;
    } else if (before === UNREACHED || after === UNREACHED) tally.unreached++;
    else {
      tally.inputs++;
      if (before.status === "error" && after.status === "error") tally.bothFail++;
      if (before.status === after.status && (before.text === after.text || before.status === "no result")) continue;
      all.push({ kind: kindOf(before, after), label, parent: shown(before), diff: shown(after) });
    }
  }

  const warnings = [...endings("parent", parent), ...endings("diff", diff)];
  const warn = (count: number, text: string): unknown => count > 0 && warnings.push(`${count} ${text}`);
  warn(tally.unreached, "inputs were not compared, because one side stopped before them.");
  warn(
    tally.bothFail * 2 > tally.inputs ? tally.bothFail : 0,
    `of ${tally.inputs} calls fail on both sides. Use more valid inputs.`,
  );
  warn(
    tally.newlyUnsteady,
    "inputs are steady on the parent and vary on the diff. That may be new randomness or a race.",
  );
  warn(parent[0]?.repeats ?? 0, "labels repeat, and are paired by their order. Put the input in the label.");
  warn(diff[0]?.malformed.length ?? 0, "lines on the diff are not in the line format.");
  if (tally.inputs === 0) warnings.push("No input could be compared, so this probe is no evidence.");
  return {
    inputs: tally.inputs,
    differences: all.length,
    unsteady: tally.unsteady,
    groups: grouped(all),
    warnings,
    all,
  };
}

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

/** What all runs of one side agree on for a label. */
function steady(runs: Observed[], label: string, oracle: boolean): Seen {
  let agreed: Seen | undefined;
  for (const run of runs) {
    const seen = run.observations.get(label) ?? absence(run, label, oracle);
    if (seen === UNREACHED) return seen;
    if (agreed && (agreed.status !== seen.status || agreed.text !== seen.text)) return UNSTEADY;
    agreed = seen;
  }
  return agreed ?? UNREACHED;
}

function absence(run: Observed, label: string, oracle: boolean): Seen {
  if (run.ending === "full") return UNREACHED;
  if (run.stoppedOn === label) return { status: "no result", text: seenIn(run, label) };
  // When the diff fails between calls, the absent inputs are the only trace of it, so they count.
  return run.stoppedOn !== undefined || (oracle && run.ending !== "finished") ? UNREACHED : MISSING;
}

function kindOf(before: Seen, after: Seen): string {
  if (after === MISSING) return "missing on the diff";
  if (before === MISSING) return "missing on the parent";
  return before.status === after.status ? `other ${before.status}` : `${before.status} → ${after.status}`;
}

const shown = ({ status, text }: Seen): string => (status === "error" ? `throws ${text}` : text);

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
    const examples = examplesOf(members).map(({ label, parent, diff }) => ({ label, parent, diff }));
    return members.length > 0 ? [{ kind, count: members.length, functions, examples }] : [];
  });
}
