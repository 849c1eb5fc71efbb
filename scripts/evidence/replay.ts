// Makes the recorded calls and their variations on both sides, and gives one lead for each cause of a difference.

import { readText } from "../base/read.ts";
import { clip } from "../base/text.ts";
import { isProductFile } from "../languages/file-roles.ts";
import type { Replayer } from "../languages/replay.ts";
import { withoutStrings } from "../languages/replay.ts";
import type { Case } from "../model/calls.ts";
import { importsOf, inTurns, labelOf, listOf } from "../model/calls.ts";
import { pathOn, SIDES, type Side } from "../model/change.ts";
import type { NewLead } from "../model/lead.ts";
import { shapeOf } from "../model/lead.ts";
import type { Review } from "../model/review.ts";
import { smallerThan, variationsOf } from "../model/variations.ts";
import type { Setting } from "../runs/in-tree.ts";
import { inTree } from "../runs/in-tree.ts";
import type { JobContext } from "../runs/job-context.ts";
import { buildAndObserve, seenIn } from "../runs/probe.ts";
import { layOutProbe, whereProbesRun } from "../runs/probe-script.ts";
import { asBuilt } from "../trees/reset.ts";
import type { Cause } from "./causes.ts";
import { findCauses } from "./causes.ts";

const MOST = { suspects: 150, leads: 6, shrinks: 4, smaller: 300 };
/** A call that takes longer hangs. The real ones come first, and pay for what is loaded on first use. */
const CALL_MS = { first: 200, again: 600, check: 2000, real: 2000 };
/** The share of the budget that the parent's first run may use. The diff then needs as much. */
const SWEEP_SHARE = 0.2;
const CONTEXT_LINES = 4;

interface Difference {
  call: Case;
  parent: string;
  diff: string;
}

export interface Replayed {
  calls: number;
  differences: number;
  leads: (NewLead & Pick<Difference, "call">)[];
}

export async function replayCalls(
  job: JobContext,
  replayer: Replayer,
  recorded: Case[],
  budgetMs: number,
): Promise<Replayed> {
  const { review } = job;
  const deadline = job.now() + budgetMs;
  const left = (): number => deadline - job.now();
  let run = replayer.quickRun?.(recorded.flatMap(importsOf).map(([module]) => module));
  const scriptOf = (
    calls: Case[],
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
  /** A call that did not load, was denied something or depends on chance is left out. */
  const observe = async (
    calls: Case[],
    setting: Setting,
    callMs = CALL_MS.again,
    share = 0.4,
  ): Promise<Map<Case, string>> => {
    if (calls.length === 0) return new Map();
    const { file, code } = scriptOf(calls, callMs, Math.max(left() * share, CALL_MS.again));
    const [tree, limitMs] = [review.trees.diff, Math.max(left(), CALL_MS.check)];
    const { value } = await inTree(job, tree, { ...setting, offline: true, limitMs: () => limitMs }, (each) =>
      buildAndObserve(each, tree, layOutProbe(file, code, { ...whereProbesRun(each.followed), run })),
    );
    return new Map(
      calls.flatMap((call, at) => (value.observations.has(`${at}`) ? [[call, seenIn(value, `${at}`)]] : [])),
    );
  };
  const differing = (parent: Map<Case, string>, diff: Map<Case, string>): Difference[] =>
    [...parent]
      .map(([call, seen]) => ({ call, parent: seen, diff: diff.get(call) ?? seen }))
      .filter((each) => isOracle(each.call, each.parent) && !agree(each.parent, each.diff))
      .sort((one, other) => size(one) - size(other) || (labelOf(one.call) < labelOf(other.call) ? -1 : 1));

  const near = SIDES.map((side) => changedLines(review, side, CONTEXT_LINES)).join("\n");
  const all = [...recorded, ...variationsOf(recorded, near, changedLines(review, "parent", 0), replayer)];
  const sweep = (): Promise<Map<Case, string>> => observe(all, { control: true }, CALL_MS.first, SWEEP_SHARE);
  let parent = await sweep();
  if (parent.size === 0 && run) {
    run = undefined;
    parent = await sweep();
  }
  const accepted = [...parent].filter(([call, seen]) => isOracle(call, seen)).map(([call]) => call);
  const diff = await observe(accepted, {}, CALL_MS.first);
  const found = differing(parent, diff);

  // Backwards, so that what a call left behind meets other calls; and the parent last, so that the clock brackets the diff.
  const spread = inTurns(
    found,
    (each) => `${each.call.steps.at(-1)?.callee} ${shapeOf(each.parent)} ${shapeOf(each.diff)}`,
  );
  const hanging = spread.filter((each) => each.diff === HANGS).slice(1);
  const suspects = spread
    .filter((each) => !hanging.includes(each))
    .slice(0, MOST.suspects)
    .map(({ call }) => call)
    .reverse();
  const diffAgain = await observe(suspects, {});
  const parentAgain = await observe(suspects, { control: true });
  const steady = differing(parentAgain, diffAgain).filter(
    (each) => parent.get(each.call) === each.parent && diff.get(each.call) === each.diff,
  );
  // Where the time ran out, a difference is no lead, but neither is it "no difference".
  const untried = suspects.filter((call) => !parentAgain.has(call) || !diffAgain.has(call));

  const causes = await findCauses(job, {
    symptoms: steady,
    budgetMs: left() * 0.6,
    textOf: ({ call }) => call.marks.join("\n"),
    async goneWith(overlay, some) {
      const seen = await observe(
        some.map(({ call }) => call),
        { overlay },
      );
      return some.filter((each) => seen.get(each.call) === each.parent);
    },
  });
  const keyOf = (each: Difference): string =>
    causes.get(each)?.key ?? `${each.call.marks.at(-1) ?? each.call.steps.at(-1)?.callee} ${kindOf(each)}`;
  const heads = steady
    .filter((each) => steady.find((other) => keyOf(other) === keyOf(each)) === each)
    .slice(0, MOST.leads)
    .map((each) => ({ ...each, cause: causes.get(each) as Cause }));

  for (let round = 0, open = heads; round < MOST.shrinks && left() > budgetMs / 10; round++) {
    open = open.filter(({ call, diff }) => call.isVaried && diff !== HANGS && labelOf(call).length > 40);
    const smaller = new Map(open.map((head) => [head, smallerThan(head.call).slice(0, MOST.smaller)]));
    const calls = [...smaller.values()].flat();
    const still = differing(await observe(calls, { control: true }), await observe(calls, {}));
    open = open.filter((head) => {
      const best = still.find((each) => smaller.get(head)?.includes(each.call) && kindOf(each) === kindOf(head));
      return best && Object.assign(head, best);
    });
  }

  const leads = heads.map(({ call, cause, ...values }): Replayed["leads"][0] => {
    const label = clip(labelOf(call), 600);
    const { file, code } = scriptOf([call], CALL_MS.check, CALL_MS.check, [label]);
    return {
      ...values,
      call,
      kind: "replay",
      location: cause.location,
      cause: cause.key,
      summary: `${label} differs (${call.isVaried ? "varied from a call" : "a call"} in ${call.test})`,
      check: { path: file, code, probe: { file, run, label, expected: values.parent, offline: true } },
    };
  });
  return { calls: diff.size, differences: steady.length + untried.length, leads };
}

const HANGS = "(hangs)";
const kindOf = ({ parent, diff }: Difference): string =>
  [parent, diff].map((seen) => /^(step \d+ )?throws \w+|; (arguments afterwards|second call):/.exec(seen)?.[0]).join();

/** A call that the suite really made comes first, then the shortest. */
const size = ({ call, parent, diff }: Difference): number =>
  (call.isVaried ? 1e6 : 0) + labelOf(call).length * 4 + parent.length + diff.length;

/** What the parent does with an input that it never foresaw is no promise. */
function isOracle({ isVaried }: Case, seen: string): boolean {
  if (seen === HANGS) return false;
  const isGarbage = /\(unforeseen\)|\bNaN|\b(nan|inf|Infinity)\b|\[object Object]|Invalid Date/.test(seen);
  return (
    !isVaried ||
    !(isGarbage || (seen.match(/undefined/g) ?? []).length > (withoutStrings(seen).match(/undefined/g) ?? []).length)
  );
}

/** Both reject the input, or give values that differ at most by the rounding of arithmetic in another order. */
function agree(one: string, other: string): boolean {
  const plain = (seen: string): string =>
    seen
      .replace(/^(step \d+ throws) .*?; then /, "$1; then ")
      .replace(/(^|; then |; second call: )throws .*/, "$1throws")
      .replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(-0\b(?!\.)|-?\d+\.\d+(?:e[-+]?\d+)?)/g, (text, number) =>
        number ? String(Number(Number(number).toPrecision(12))) : text,
      );
  return one === other || plain(one) === plain(other);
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
