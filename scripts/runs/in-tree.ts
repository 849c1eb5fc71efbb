// Does one run in a tree. It starts from the tree as it was built and an empty temp folder, and leaves them so.

import { join } from "node:path";
import { entriesOf, entryAt } from "../base/disk.ts";
import { makeFolder, remove } from "../base/files.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Started, Tree } from "../model/review.ts";
import type { Overlay } from "../trees/overlay.ts";
import { layOver, takenFrom } from "../trees/overlay.ts";
import type { Leftover } from "../trees/reset.ts";
import { reset, resetUnlessKnown } from "../trees/reset.ts";
import { createContext } from "./context.ts";
import type { JobContext } from "./job-context.ts";
import type { Followed } from "./routes.ts";
import { environmentOf, sandboxPrefix, tempOf } from "./surroundings.ts";

export interface Setting {
  /** Tests, a mutant or a canary. */
  overlay?: Overlay;
  /** Nothing else runs meanwhile. */
  alone?: boolean;
  /** Makes the diff's tree the control, by putting the parent's code in its place. */
  control?: boolean;
  limitMs?: () => number;
  /** Cuts the run off from the network, where a sandbox can. */
  offline?: boolean;
}

export interface Run {
  context: RunContext;
  followed: Followed;
  /** Starts over from the tree as it was built, this time with nothing else running. */
  afresh(): Promise<void>;
}

export interface Ended<T> {
  value: T;
  calls: number;
  ms: number;
  /** The first few files that the tests left, which another test of the same run could have read. */
  left: string[];
}

const MAX_LEFT = 50;

const isLitter = (path: string): boolean => LANGUAGES.some(({ litter }) => litter?.test(path));

export async function inTree<T>(
  job: JobContext,
  built: Tree,
  setting: Setting,
  action: (run: Run) => Promise<T>,
): Promise<Ended<T>> {
  const { review } = job;
  if (setting.control && review.packagesDiffer)
    return inTree(job, review.trees.parent, { ...setting, control: false }, action);
  const tree: Tree = setting.control ? { ...built, side: "parent" } : built;
  const overlay: Overlay = new Map([
    ...fromCheckout(review, job.baseline?.copied ?? []),
    ...(setting.control ? takenFrom(review.trees.parent, review.changed) : []),
    ...(setting.overlay ?? []),
  ]);
  const clear = async (): Promise<Leftover[]> => [...emptyTemp(tree), ...(await reset(tree))];
  const turn = await job.takeTurn(tree, Boolean(setting.alone || review.sharesServices));
  const runners: number[] = [];
  try {
    await resetUnlessKnown(tree);
    emptyTemp(tree);
    // The control has the parent's scripts; any other overlay is no part of the declared command.
    if (!setting.control) job.followed(tree);
    layOver(tree, overlay);
    const context = contextIn(job, tree, setting.limitMs, (startedAt) => runners.push(startedAt), setting.offline);
    const afresh = async (): Promise<void> => {
      await clear();
      await turn.beAlone();
      layOver(tree, overlay);
    };
    const began = performance.now();
    const value = await action({ context, followed: job.followed(tree), afresh }).catch(async (error: unknown) => {
      await clear();
      throw error;
    });
    const ms = performance.now() - began;
    const left = (await clear()).filter((each) => each.ms >= (runners[0] ?? Infinity) && !isLitter(each.path));
    return { value, calls: runners.length, ms, left: left.slice(0, MAX_LEFT).map(({ path }) => path) };
  } finally {
    turn.end();
  }
}

export function fromCheckout({ repo }: Started, paths: string[]): Overlay {
  return new Map(paths.map((path) => [path, { copyOf: join(repo, path) }]));
}

/** Runs commands in a tree as it is. `onRunner` is told when each runner started. */
export function contextIn(
  job: JobContext,
  tree: Tree,
  limitMs?: () => number,
  onRunner?: (startedAt: number) => void,
  offline?: boolean,
): RunContext {
  makeFolder(tempOf(tree));
  return createContext({
    tree: tree.path,
    env: environmentOf(job.review, tree),
    folder: job.review.folder,
    scratch: join(tree.store, "scratch"),
    label: `${job.stageName.replaceAll(" ", "-")}-${tree.side}`,
    prefix: sandboxPrefix(job.review, tree, offline),
    limitMs: limitMs ?? (() => job.limits.limitMs(tree.path)),
    track: job.worker.track,
    onExit(command, exit) {
      if (command.role === "support") return;
      job.calls++;
      onRunner?.(Date.now() - exit.ms);
    },
  });
}

/** Tools' caches stay, since they are keyed by content and each tree has its own. */
function emptyTemp(tree: Tree): Leftover[] {
  const temp = tempOf(tree);
  const left = entriesOf(temp).filter(({ name }) => !isLitter(name));
  return left.map(({ name }) => {
    const ms = entryAt(join(temp, name))?.ctimeMs ?? 0;
    remove(join(temp, name));
    return { path: name, ms };
  });
}
