// Makes the recorded calls and their variations on both sides, and gives one lead for each cause of a difference.

import { readText } from "../base/read.ts";
import { clip } from "../base/text.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Replayer } from "../languages/replay.ts";
import { withoutStrings } from "../languages/writer.ts";
import type { CallSequence, LeftOut, ReplaySummary } from "../model/calls.ts";
import { effectOf, importsOf, inTurns, labelOf, listOf, PARTS } from "../model/calls.ts";
import { pathOn, SIDES, type Side } from "../model/change.ts";
import { differingFields, type FieldDifference, shownField } from "../model/difference.ts";
import type { NewLead } from "../model/lead.ts";
import { shapeOf } from "../model/lead.ts";
import { type Observation, shownObservation } from "../model/observation.ts";
import type { Review } from "../model/review.ts";
import { smallerThan, variationsOf } from "../model/variations.ts";
import type { Setting } from "../runs/in-tree.ts";
import { inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import { buildAndObserve, observedIn } from "../runs/probe.ts";
import { asBuilt } from "../trees/reset.ts";
import type { Cause } from "./causes.ts";
import { findCauses } from "./causes.ts";

const MOST = { suspects: 150, leads: 6, shrinks: 4, smaller: 300 };
/** A call that takes longer hangs. The real ones come first, and pay for what is loaded on first use. */
const CALL_MS = { first: 200, again: 600, check: 2000, real: 2000 };
/** The share of the budget that the parent's first run may use. The diff then needs as much. */
const SWEEP_SHARE = 0.2;
const CONTEXT_LINES = 4;

export interface Difference {
  call: CallSequence;
  /** One for each run. */
  parent: [Observation, ...Observation[]];
  diff: Observation;
  fields: FieldDifference[];
}

/** A replayer notes, under a label of its own, why it left a call out, or that the call's error was an accident. */
type Note = LeftOut | { reason: "accident" };
/** A call that draws random numbers is made several times in one run. */
type Seen = Map<CallSequence, { all: Difference["parent"]; isAccident: boolean }>;

export interface Replayed extends ReplaySummary {
  leads: (NewLead & { difference: Difference })[];
}

export async function replayCalls(
  job: JobContext,
  replayer: Replayer,
  found: CallSequence[],
  budgetMs: number,
): Promise<Replayed> {
  const { review } = job;
  const deadline = job.now() + budgetMs;
  const left = (): number => deadline - job.now();
  const recorded = found.filter((call) => !effectOf(call));
  const leftOut = new Map<CallSequence, LeftOut>(
    found.filter(effectOf).map((call) => [call, { reason: "effect", name: effectOf(call) }]),
  );
  let outOfTime = false;
  let run = replayer.quickRun?.(recorded.flatMap(importsOf).map(([module]) => module));
  const scriptOf = (
    calls: CallSequence[],
    limitMs: number,
    totalMs: number,
    labels?: string[],
  ): ReturnType<Replayer["script"]> => {
    const cases = calls.map((call, at) => ({
      label: labels?.[at] ?? String(at),
      limitMs: call.isVaried ? limitMs : CALL_MS.real,
      imports: importsOf(call),
      steps: call.steps.map(({ name = "", callee, args }) => [name, callee, listOf(args)]),
    }));
    return replayer.script(JSON.stringify({ cases, totalMs }));
  };
  const observe = async (
    calls: CallSequence[],
    setting: Setting,
    callMs = CALL_MS.again,
    share = 0.4,
  ): Promise<Seen> => {
    const seen: Seen = new Map();
    if (calls.length === 0) return seen;
    const { file, code } = scriptOf(calls, callMs, Math.max(left() * share, CALL_MS.again));
    const [tree, limitMs] = [review.trees.diff, Math.max(left(), CALL_MS.check)];
    const ran = await inTree(job, tree, { ...setting, offline: true, limitMs: () => limitMs }, (each) =>
      buildAndObserve(each, { file, code, run }),
    );
    const value = observedIn(ran.value);
    for (const [at, call] of calls.entries()) {
      const from = (label: string, count: number): Observation[] => {
        const each = value.observations.get(label);
        return each ? [each, ...from(`${at} #${count + 1}`, count + 1)] : [];
      };
      const [own, ...more] = from(`${at}`, 1);
      const note = value.observations.get(`note on ${at}`)?.parts as Note | undefined;
      if (note && note.reason !== "accident") leftOut.set(call, note);
      else if (own) seen.set(call, { all: [own, ...more], isAccident: Boolean(note) });
      else if (value.ending === "finished" || value.ending === "hung") outOfTime = true;
      else leftOut.set(call, { reason: "load" });
    }
    return seen;
  };

  const near = SIDES.map((side) => changedLines(review, side, CONTEXT_LINES)).join("\n");
  const varied = recorded.length > 0 ? variationsOf(recorded, near, changedLines(review, "parent", 0), replayer) : [];
  const sweep = (): Promise<Seen> => observe([...recorded, ...varied], { control: true }, CALL_MS.first, SWEEP_SHARE);
  let parent = await sweep();
  if (parent.size === 0 && run) {
    run = undefined;
    parent = await sweep();
  }
  const diff = await observe(
    [...parent.keys()].filter((call) => isOracle(call, parent)),
    {},
    CALL_MS.first,
  );
  // Backwards, so that what a call left behind meets other calls. With the parent on both sides of the diff, a clock shows.
  const unequal = differing(diff, parent).map(({ call }) => call);
  const parentAgain = await observe(unequal.toReversed(), { control: true }, CALL_MS.first);
  const spread = inTurns(
    differing(diff, parent, parentAgain),
    (each) => `${each.call.steps.at(-1)?.callee} ${shapeOf(each.parent[0].text)} ${shapeOf(each.diff.text)}`,
  );
  const hanging = spread.filter((each) => each.diff.status === "hang").slice(1);
  const suspects = spread.filter((each) => !hanging.includes(each)).slice(0, MOST.suspects);
  const diffAgain = await observe(suspects.map(({ call }) => call).reverse(), {});
  const steady = differing(diffAgain, parent, parentAgain).filter((each) =>
    suspects.some((first) => first.call === each.call && kindOf(first) === kindOf(each)),
  );
  // Where the time ran out, a difference is no lead, but neither is it "no difference".
  const untried =
    unequal.filter((call) => !parentAgain.has(call)).length +
    suspects.filter(({ call }) => !diffAgain.has(call)).length;
  const summary = { calls: diff.size, differences: steady.length + untried, outOfTime, leftOut: tally(leftOut, diff) };

  const causes = await findCauses(job, {
    symptoms: steady,
    budgetMs: left() * 0.6,
    textOf: ({ call }) => call.marks.join("\n"),
    async goneWith(overlay, some) {
      const seen = await observe(
        some.map(({ call }) => call),
        { overlay },
      );
      const still = differing(seen, parent, parentAgain).map(({ call }) => call);
      return some.filter(({ call }) => seen.has(call) && !still.includes(call));
    },
  });
  const keyOf = (each: Difference): string =>
    causes.get(each)?.key ?? `${each.call.marks.at(-1) ?? each.call.steps.at(-1)?.callee} ${kindOf(each)}`;
  const heads = steady
    .filter((each) => steady.find((other) => keyOf(other) === keyOf(each)) === each)
    .slice(0, MOST.leads)
    .map((each) => ({ ...each, cause: causes.get(each) as Cause }));

  for (let round = 0, open = heads; round < MOST.shrinks && left() > budgetMs / 10; round++) {
    open = open.filter(
      (each) => each.call.isVaried && each.diff.status !== "hang" && labelOf(each.call).length > 40 && !varies(each),
    );
    const smaller = new Map(open.map((head) => [head, smallerThan(head.call).slice(0, MOST.smaller)]));
    const calls = [...smaller.values()].flat();
    const still = differing(await observe(calls, {}), await observe(calls, { control: true }));
    open = open.filter((head) => {
      const best = still.find((each) => smaller.get(head)?.includes(each.call) && kindOf(each) === kindOf(head));
      return best && Object.assign(head, best);
    });
  }

  // One script makes the calls of all leads, so that they share their proof.
  const labels = heads.map(({ call }) => clip(labelOf(call), 600));
  const calls = heads.map(({ call }) => call);
  const script = { ...scriptOf(calls, CALL_MS.check, CALL_MS.check * MOST.leads, labels), run, offline: true };
  const leads = heads.map(({ cause: { key, ...place }, ...difference }, at): Replayed["leads"][0] => {
    const { call, parent, diff, fields } = difference;
    const label = labels[at] as string;
    return {
      difference,
      ...(fields.some(({ part, path }) => path && !part) && {
        fields: fields.filter(({ part }) => !part).map(shownField),
      }),
      parent: shownObservation(parent[0]),
      diff: shownObservation(diff),
      kind: "replay",
      ...place,
      cause: key,
      summary: `${label} differs (${call.isVaried ? "varied from a call" : "a call"} in ${call.test})`,
      check: { kind: "case", script, label },
    };
  });
  return { ...summary, leads };
}

function tally(leftOut: Map<CallSequence, LeftOut>, compared: Seen): ReplaySummary["leftOut"] {
  const all = [...leftOut].flatMap(([call, why]) => (compared.has(call) ? [] : why));
  return [...new Map(all.map((why) => [why.name ?? why.reason, why])).values()].map((why) => ({
    ...why,
    calls: all.filter(({ reason, name }) => reason === why.reason && name === why.name).length,
  }));
}

/** The calls that every run saw, and that differ. One that the suite really made comes first, then the shortest. */
function differing(diffs: Seen, ...parents: Seen[]): Difference[] {
  const size = ({ call, parent, diff }: Difference): number =>
    (call.isVaried ? 1e6 : 0) +
    labelOf(call).length * 4 +
    shownObservation(parent[0]).length +
    shownObservation(diff).length;
  return [...diffs]
    .flatMap(([call, { all }]): Difference[] => {
      if (!parents.every((each) => isOracle(call, each))) return [];
      const parent = parents.flatMap((each) => each.get(call)?.all ?? []) as Difference["parent"];
      const [diff, before] = [all[0], parent.map((each) => comparable(call, each))];
      const [first = [], ...others] = all.map((each) => differingFields(before, comparable(call, each)));
      const fields = first.filter(({ part, path }) =>
        others.every((some) => some.some((each) => each.part === part && each.path === path)),
      );
      return fields.length > 0 ? [{ call, parent, diff, fields }] : [];
    })
    .sort((one, other) => size(one) - size(other) || (labelOf(one.call) < labelOf(other.call) ? -1 : 1));
}

/** Whether a field of the parent's result, such as a time, is new on each run. */
export const varies = ({ parent }: Difference): boolean => parent.some(({ text }) => text !== parent[0].text);

const kindOf = ({ parent: [first], diff, fields }: Difference): string =>
  [first, diff].map(({ status, text }) => (status === "error" ? text.split(":")[0] : status)).join() +
  (fields[0]?.part ?? "");

/** What the parent does with an input that it never foresaw is no promise. */
function isOracle(call: CallSequence, parent: Seen): boolean {
  const { all: [seen] = [], isAccident } = parent.get(call) ?? {};
  if (!seen || seen.status === "hang") return false;
  const text = [seen.text, ...Object.values(seen.parts ?? {})].join(" ");
  const isGarbage =
    /\bNaN|\b(nan|inf|Infinity)\b|\[object Object]|Invalid Date/.test(text) ||
    text.split("undefined").length > withoutStrings(text).split("undefined").length;
  return !call.isVaried || !(isGarbage || isAccident);
}

/** Without the words of errors, and without the rounding that arithmetic in another order would change. */
function comparable({ steps }: CallSequence, { status, text, parts }: Observation): Observation {
  const rounded = (literal: string): string =>
    literal.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(-0\b(?!\.)|-?\d+\.\d+(?:e[-+]?\d+)?)/g, (all, number) =>
      number ? String(Number(Number(number).toPrecision(12))) : all,
    );
  const errors = [PARTS.secondError, ...steps.map((_, at) => PARTS.stepError(at))];
  const named = Object.entries({ ...(status === "value" && { [PARTS.second]: text }), ...parts });
  return {
    status,
    text: status === "error" ? "" : rounded(text),
    parts: Object.fromEntries(named.map(([name, part]) => [name, errors.includes(name) ? "" : rounded(part)])),
  };
}

function changedLines({ files, trees }: Review, side: Side, around: number): string {
  return files
    .filter(({ path }) => isProductFile(path))
    .flatMap((file) => {
      const lines = readText(asBuilt(trees[side], pathOn(side, file) ?? file.path))?.split("\n") ?? [];
      return file.spans.flatMap(({ [side]: [first, length] }) =>
        lines.slice(Math.max(0, first - 1 - around), Math.max(0, first - 1 + length + around)),
      );
    })
    .filter((line) => !/^\s*(\/\/|\/?\*|#|import |from )|require\(/.test(line))
    .join("\n");
}
