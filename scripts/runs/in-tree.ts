// Does one run in a tree. It starts from the tree as it was built and an empty temp folder, and leaves them so.

import { join } from "node:path";
import type { Exit } from "../base/command.ts";
import { entriesOf, entryAt } from "../base/disk.ts";
import { findProgram } from "../base/environment.ts";
import { makeFolder, remove } from "../base/files.ts";
import { endMarked, RUN_MARK } from "../base/processes.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Build, Review, Started, Tree } from "../model/review.ts";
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
  /** Runs `--setup` again first. */
  setup?: boolean;
  /** A command to run first. Where it fails, the run will show that. */
  build?: string;
  /** Is told of each path that the run changed, before the reset takes it away. */
  beforeReset?(path: string, full: string): void;
}

export interface Run {
  review: Review;
  tree: Tree;
  context: RunContext;
  followed: Followed;
  /** Starts over from the tree as it was built, this time with nothing else running. */
  afresh(): Promise<void>;
}

export interface Ended<T> {
  value: T;
  /** The path of the tree that it ran in. */
  tree: string;
  ms: number;
  /** The first few files that the tests left, which another test of the same run could have read. */
  left: string[];
}

const MAX_LEFT = 50;
const INSTALL_MS = 30 * 60_000;
/** Each run has a session of its own, and Linux may share the processor among sessions before it looks at `nice`. */
const LOWER = '{ echo 5 >/proc/self/autogroup; } 2>/dev/null; exec nice "$@"';
const NICE = findProgram("nice", process.env.PATH) ? ["sh", "-c", LOWER, "sh"] : [];

const isLitter = (path: string): boolean => LANGUAGES.some(({ litter }) => litter?.test(path));

export async function inTree<T>(
  job: JobContext,
  wanted: Tree,
  setting: Setting,
  action: (run: Run) => Promise<T>,
): Promise<Ended<T>> {
  const { review } = job;
  // The parent's code among the diff's packages would be neither side.
  if (setting.control && review.packagesDiffer)
    return inTree(job, review.trees.parent, { ...setting, control: false }, action);
  const built = await job.freeTree(wanted);
  const tree: Tree = setting.control ? { ...built, side: "parent" } : built;
  const overlay: Overlay = new Map([
    ...fromCheckout(review, job.baseline?.copied ?? []),
    ...(setting.control ? takenFrom(review.trees.parent, review.changed) : []),
    ...(setting.overlay ?? []),
  ]);
  const clear = async (): Promise<Leftover[]> => {
    await endMarked(RUN_MARK, tree.path);
    return [...emptyTemp(tree), ...(await reset(tree, setting.beforeReset))];
  };
  let endTurn = await job.takeTurn(tree, Boolean(setting.alone || review.sharesServices));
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
      endTurn();
      endTurn = await job.takeTurn(tree, true);
      layOver(tree, overlay);
    };
    if (setting.setup && (await runSetup(job, tree))) job.notes.push({ code: "no-control" });
    if (setting.build) await runInstall(job, tree, { shell: setting.build, cwd: "" }, setting.offline);
    const began = performance.now();
    const value = await action({ review, tree, context, followed: job.followed(tree), afresh }).catch(
      async (error: unknown) => {
        await clear();
        throw error;
      },
    );
    const ms = performance.now() - began;
    const left = (await clear()).filter((each) => each.ms >= (runners[0] ?? Infinity) && !isLitter(each.path));
    return { value, tree: tree.path, ms, left: left.slice(0, MAX_LEFT).map(({ path }) => path) };
  } finally {
    endTurn();
  }
}

export function fromCheckout({ repo }: Started, paths: string[]): Overlay {
  return new Map(paths.map((path) => [path, { copyOf: join(repo, path) }]));
}

export function runSetup(job: JobContext, tree: Tree): Promise<Exit | undefined> {
  const { setup = "", declared } = job.review;
  return runInstall(job, tree, { shell: setup.replaceAll("{side}", tree.side), cwd: declared.cwd });
}

/** Returns its exit if it fails. */
export async function runInstall(
  job: JobContext,
  tree: Tree,
  { shell, cwd }: Build,
  offline?: boolean,
): Promise<Exit | undefined> {
  const exit = await contextIn(job, tree, () => INSTALL_MS, undefined, offline).exec({
    shell,
    cwd: join(tree.path, cwd),
    role: "support",
  });
  return exit.code === 0 ? undefined : exit;
}

/** Runs commands in a tree as it is. `onRunner` is told when each runner started. */
function contextIn(
  job: JobContext,
  tree: Tree,
  limitMs?: () => number,
  onRunner?: (startedAt: number) => void,
  offline?: boolean,
): RunContext {
  makeFolder(tempOf(tree));
  return createContext({
    tree: tree.path,
    env: { ...environmentOf(job.review, tree), ...(onRunner && { [RUN_MARK]: tree.path }) },
    folder: job.review.folder,
    scratch: join(tree.store, "scratch"),
    label: `${job.stageName.replaceAll(" ", "-")}-${tree.side}`,
    prefix: [...(job.isInBackground && !job.review.isCheck ? NICE : []), ...sandboxPrefix(job.review, tree, offline)],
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
