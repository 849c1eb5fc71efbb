// One call: some checks of one kind that can run together, in one tree.

import { stripVTControlCharacters } from "node:util";
import { clip, escapeRegExp, listed } from "../base/text.ts";
import { failureInOutput } from "../formats/failure.ts";
import type { Check, CheckOf } from "../model/check.ts";
import type { Note } from "../model/note.ts";
import type { Coverage, Failure, Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import type { Overlay } from "../trees/overlay.ts";
import { takenFrom } from "../trees/overlay.ts";
import { compareWithParent } from "./api.ts";
import { runSteps } from "./builds.ts";
import { withBuild } from "./built.ts";
import { failuresIn, foundNoTests, runDeclared, testsPassed, whatFailed } from "./declared.ts";
import type { Ended, Run } from "./in-tree.ts";
import { inTree } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";
import type { RunOptions } from "./kept.ts";
import { runTests } from "./run-files.ts";

const MAX_MESSAGE = 2000;
const MAX_DETAIL = 8000;

export type Called = Exclude<Check, { script: unknown }>;

interface Answered {
  /** In the order of the checks. One that a neighbour may have spoiled has none. */
  outcomes: (Outcome | undefined)[];
  log: string;
  timedOut: boolean;
  coverage?: Coverage;
  notes?: Note[];
  /** For the whole command: how many tests passed, where its runner says. */
  passed?: number;
}

export async function call(
  job: JobContext,
  tree: Tree,
  batch: Called[],
  options: RunOptions,
): Promise<Answered & Omit<Ended<never>, "value">> {
  const first = batch[0] as Called;
  const setting = await withBuild(job, tree, options, first.kind === "test" ? job.build : undefined);
  const overlay: Overlay = new Map([
    ...takenFrom(job.review.trees.parent, "fromParent" in first ? first.fromParent : []),
    ...(setting.overlay ?? []),
    ...batch.flatMap((check) => (check.kind === "test" ? [[check.path, Buffer.from(check.code)] as const] : [])),
  ]);
  const { value, ...ended } = await inTree(job, tree, { ...setting, overlay }, (run) => {
    if (first.kind === "suite") return commandCall(run);
    if (first.kind === "api") return apiCall(job, run, batch as CheckOf<"api">[]);
    return filesCall(run, batch as CheckOf<"test" | "project-test">[], options);
  });
  return { ...value, ...ended, outcomes: value.outcomes.map((each) => each && tidy(each, ended.tree)) };
}

async function filesCall(
  { context, followed }: Run,
  batch: CheckOf<"test" | "project-test">[],
  { cover, together }: RunOptions,
): Promise<Answered> {
  const files = batch.map(({ path }) => path);
  const options = { isOwn: batch[0]?.kind === "project-test", cover, apart: !together };
  const { outcomes, exit, ...rest } = await runTests(context, followed, files, options);
  return { ...rest, outcomes: files.map((path) => outcomes.get(path)), log: exit.log, timedOut: exit.timedOut };
}

async function commandCall({ context, followed }: Run): Promise<Answered> {
  const exit = (await runSteps(context, followed.added)) ?? (await runDeclared(context, followed));
  const failure: Failure = {
    ...failureInOutput(exit),
    message: listed(whatFailed(followed, exit), 5, "; "),
    files: failuresIn(followed, exit).flatMap(({ file }) => file ?? []),
  };
  const isEmpty = exit.code !== 0 && foundNoTests(followed, exit);
  const isGreen = !exit.timedOut && (exit.code === 0 || isEmpty);
  const outcome: Outcome = isGreen ? { status: "passed", cases: 1 } : { status: "failed", failure };
  const passed = isEmpty ? 0 : testsPassed(followed, exit);
  return { outcomes: [outcome], log: exit.log, timedOut: exit.timedOut, passed };
}

async function apiCall({ review }: JobContext, { context }: Run, batch: CheckOf<"api">[]): Promise<Answered> {
  const { breaks, failed } = await compareWithParent(review, context, batch[0]?.path ?? "");
  const outcomes = batch.map(({ name }): Outcome => {
    const broken = breaks.find((each) => each.name === name);
    if (broken) return { status: "failed", failure: { kind: "assertion", message: `${name} ${broken.message}` } };
    return failed ? { status: "absent", reason: `see ${failed.log}` } : { status: "passed", cases: 1 };
  });
  return { outcomes, log: failed?.log ?? "", timedOut: false };
}

/** Takes colours and the tree's path out of a failure. In a value the path leaves a mark, since it may be what differs. */
function tidy(outcome: Outcome, tree: string): Outcome {
  if (outcome.status !== "failed") return outcome;
  const inFrame = new RegExp(`(file://)?${escapeRegExp(tree)}/(?=[^\\s"']+(:\\d|", line \\d))`, "g");
  const clean = (text: string, most: number): string =>
    clip(stripVTControlCharacters(text).replace(inFrame, "").replaceAll(tree, "<tree>"), most);
  const { message, detail } = outcome.failure;
  return {
    status: "failed",
    failure: { ...outcome.failure, message: clean(message, MAX_MESSAGE), detail: detail && clean(detail, MAX_DETAIL) },
  };
}
