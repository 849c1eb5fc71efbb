// One call: some checks that can run together, in one tree. The journal and the time limits wrap it.

import { stripVTControlCharacters } from "node:util";
import { hash } from "../base/hash.ts";
import { clip, count, listed } from "../base/text.ts";
import { failureInOutput } from "../formats/failure.ts";
import type { Check } from "../model/check.ts";
import type { Note } from "../model/note.ts";
import type { Coverage, Failure, Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import type { Overlay } from "../trees/overlay.ts";
import { takenFrom } from "../trees/overlay.ts";
import { compareWithParent } from "./api.ts";
import { runSteps } from "./builds.ts";
import { failuresIn, foundNoTests, runDeclared, whatFailed } from "./declared.ts";
import type { Ended, Run, Setting } from "./in-tree.ts";
import { inTree } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";
import { buildAndObserve, duration, seenIn } from "./probe.ts";
import { layOutProbe, whereProbesRun } from "./probe-script.ts";
import { runTests } from "./run-files.ts";
import { runSetup } from "./setup.ts";

const MAX_MESSAGE = 2000;
const MAX_DETAIL = 8000;

export interface CallOptions extends Setting {
  /** Source files to measure, and who gets the measurements. */
  cover?: { files: string[]; into: Coverage[] };
  /** The files may share a process, as they do in the project's own suite. */
  together?: boolean;
  /** Runs `--setup` again first. */
  setup?: boolean;
}

interface Answered {
  /** By the checks' names. One that a neighbour may have spoiled is left out. */
  outcomes: [name: string, Outcome][];
  log: string;
  timedOut: boolean;
  coverage?: Coverage;
  notes?: Note[];
}

export type Call = Answered & Omit<Ended<never>, "value">;

export async function call(job: JobContext, tree: Tree, batch: Check[], options: CallOptions): Promise<Call> {
  const overlay: Overlay = new Map([
    ...takenFrom(job.review.trees.parent, batch[0]?.fromParent ?? []),
    ...(options.overlay ?? []),
    ...batch.flatMap(({ path, code, probe }) =>
      code === undefined || probe ? [] : [[path, Buffer.from(code)] as const],
    ),
  ]);
  const laid = [...overlay].map(([path, content]) => [path, Buffer.isBuffer(content) && hash(content)]);
  const id = hash(JSON.stringify([tree.commit, tree.side, options.control, batch.map(({ name }) => name), laid]));
  let isNew = false;
  const done = await job.worker.once(id, async (): Promise<Call> => {
    isNew = true;
    job.worker.progress(`${job.stageName}: ${count(batch.length, "test")} on the ${tree.side}`);
    const { value, ...ended } = await inTree(
      job,
      tree,
      {
        ...options,
        alone: options.alone || batch.some(({ underMs }) => underMs),
        overlay,
        offline: batch[0]?.probe?.offline,
      },
      async (run) => {
        const failed = options.setup && (await runSetup(job, { ...tree, side: "parent" }));
        if (failed) return { outcomes: [], log: failed.log, timedOut: false };
        if (batch[0]?.api) return apiCall(job, run, batch);
        return (batch[0]?.probe ? probeCall : batch[0]?.path ? filesCall : commandCall)(run, batch, options, tree);
      },
    );
    return { ...value, ...ended, outcomes: value.outcomes.map(([name, outcome]) => [name, tidy(outcome, tree.path)]) };
  });
  if (!isNew) job.calls += done.calls;
  if (!done.timedOut) job.limits.saw(tree.path, done.ms);
  if (done.coverage) options.cover?.into.push(done.coverage);
  job.notes.push(...(done.notes ?? []));
  return done;
}

type Caller = (run: Run, batch: Check[], options: CallOptions, tree: Tree) => Promise<Answered>;

const filesCall: Caller = async ({ context, followed }, batch, { cover, together }) => {
  const files = batch.map(({ path }) => path);
  const options = {
    isOwn: batch[0]?.code === undefined,
    cover: cover?.files,
    apart: !together,
  };
  const { outcomes, exit, ...rest } = await runTests(context, followed, files, options);
  return {
    ...rest,
    outcomes: batch.flatMap(({ name, path }) => (outcomes.has(path) ? [[name, outcomes.get(path) as Outcome]] : [])),
    log: exit.log,
    timedOut: exit.timedOut,
  };
};

const commandCall: Caller = async ({ context, followed }, batch) => {
  const exit = (await runSteps(context, followed.added)) ?? (await runDeclared(context, followed));
  const failure: Failure = {
    ...failureInOutput(exit),
    message: listed(whatFailed(followed, exit), 5, "; "),
    files: failuresIn(followed, exit).flatMap(({ file }) => file ?? []),
  };
  const passed = !exit.timedOut && (exit.code === 0 || foundNoTests(followed, exit));
  const outcome: Outcome = passed ? { status: "passed", cases: 1 } : { status: "failed", failure };
  return { outcomes: batch.map(({ name }) => [name, outcome]), log: exit.log, timedOut: exit.timedOut };
};

const probeCall: Caller = async (run, batch, _, tree) => {
  const { code = "", probe } = batch[0] as Required<Check>;
  const observed = await buildAndObserve(
    run,
    tree,
    layOutProbe(probe.file, code, { ...probe, ...whereProbesRun(run.followed) }),
    probe.only,
  );
  const outcomes = (batch as Required<Check>[]).map(
    ({ name, underMs, probe: { label, expected } }): [string, Outcome] => {
      if (observed.ending === "unbuilt")
        return [name, { status: "failed", failure: { kind: "load", message: observed.output } }];
      const ms = underMs && observed.costs.get(label);
      const actual = ms ? duration(ms) : seenIn(observed, label);
      if (underMs ? ms && ms < underMs : actual === expected) return [name, { status: "passed", cases: 1 }];
      const message = `expected ${underMs ? `under ${duration(underMs)}` : clip(expected, 800)}, actual ${clip(actual, 800)} (${label})`;
      return [name, { status: "failed", failure: { kind: "assertion", message, detail: observed.output } }];
    },
  );
  return { outcomes, log: observed.log, timedOut: observed.ending === "hung" };
};

async function apiCall({ review }: JobContext, { context }: Run, batch: Check[]): Promise<Answered> {
  const { breaks, failed } = await compareWithParent(review, context, batch[0]?.path ?? "");
  const outcomes = batch.map(({ name, api }): [string, Outcome] => {
    const broken = breaks.find((each) => each.name === api);
    if (broken)
      return [name, { status: "failed", failure: { kind: "assertion", message: `${api} ${broken.message}` } }];
    return [name, failed ? { status: "absent", reason: `see ${failed.log}` } : { status: "passed", cases: 1 }];
  });
  return { outcomes, log: failed?.log ?? "", timedOut: false };
}

/** Takes colours and the tree's own path out of a failure, and bounds its size. */
function tidy(outcome: Outcome, tree: string): Outcome {
  if (outcome.status !== "failed") return outcome;
  const clean = (text: string, most: number): string =>
    clip(stripVTControlCharacters(text).replaceAll(`file://${tree}/`, "").replaceAll(`${tree}/`, ""), most);
  const { message, detail } = outcome.failure;
  return {
    status: "failed",
    failure: { ...outcome.failure, message: clean(message, MAX_MESSAGE), detail: detail && clean(detail, MAX_DETAIL) },
  };
}
