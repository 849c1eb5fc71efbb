// Runs generated tests in a tree for a job: in batches, and apart when one spoils the others' results.

import { basename, join } from "node:path";
import type { Env } from "../base/command.ts";
import { cleanEnv } from "../base/environment.ts";
import { replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { masked } from "../base/secrets.ts";
import { clip, count } from "../base/text.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Coverage, Outcome } from "../model/outcome.ts";
import type { TestFile } from "../model/plan.ts";
import type { Cost, Declared, Review, Tree } from "../model/review.ts";
import { createContext } from "../runs/context.ts";
import { batches, runTests } from "../runs/run-files.ts";
import { TimeLimits } from "../runs/time-limits.ts";
import { load } from "../store/state.ts";
import { type Overlay, withOverlay } from "../trees/overlay.ts";
import { trackGroup } from "./groups.ts";
import { progressFile } from "./job.ts";
import type { Journal } from "./journal.ts";

const MAX_MESSAGE = 2000;
const MAX_DETAIL = 8000;

/** One test's outcome in one run. `ms` is the whole runner call's time. */
export interface Ran {
  outcome: Outcome;
  log: string;
  ms: number;
}

export interface RunOptions {
  /** A mutant or a canary. */
  edits?: Overlay;
  /** Source files to measure, and who gets the measurements. */
  cover?: { files: string[]; into: Coverage[] };
  /** Each file in a process of its own, for runners that can do that within one call. */
  apart?: boolean;
  /** Lets the runner take a shortcut, and says which outcomes then stand. The other tests run again without it. */
  shortcut?: (outcome: Outcome | undefined) => boolean;
}

interface Call {
  outcomes: [path: string, Outcome][];
  log: string;
  ms: number;
  calls: number;
  timedOut: boolean;
  tookShortcut?: boolean;
  coverage?: Coverage;
  notes: string[];
}

export class Lab {
  readonly review: Review;
  readonly journal: Journal;
  readonly limits: TimeLimits;
  readonly declared: Declared;
  /** Sentences for the report's Degradation notes. */
  readonly notes = new Set<string>();
  readonly stages: Record<string, Cost> = {};
  private calls = 0;
  private stageName = "";
  /** Tests that hung in a tree. They stay out of its batches, where each would cost another time limit. */
  private readonly hung = new Set<string>();

  constructor(review: Review, journal: Journal) {
    const baseline = load(review.folder, "baseline");
    this.review = review;
    this.journal = journal;
    this.limits = new TimeLimits(review.timeoutSeconds, baseline?.ms);
    this.declared = { ...review.declared, builds: baseline?.builds };
  }

  /** Runs one stage of the job, and adds its runner calls and wall time to `stages`. */
  async stage<T>(name: string, action: () => Promise<T>): Promise<T> {
    const [calls, began] = [this.calls, performance.now()];
    this.stageName = name;
    this.progress(name);
    const value = await action();
    const cost = this.stages[name] ?? { calls: 0, ms: 0 };
    this.stages[name] = { calls: cost.calls + this.calls - calls, ms: cost.ms + Math.round(performance.now() - began) };
    return value;
  }

  progress(text: string): void {
    replaceFile(progressFile(this.review.folder), text);
  }

  context(tree: Tree, options: { limitMs?: number; onCall?(): void } = {}): RunContext {
    const { folder } = this.review;
    const variables = Object.entries({ ...cleanEnv(), ...tree.env }).filter(([, value]) => value !== null);
    return createContext({
      tree: tree.path,
      env: Object.fromEntries(variables) as Env,
      folder,
      label: `${this.stageName.replaceAll(" ", "-")}-${sideName(tree)}`,
      limitMs: () => options.limitMs ?? this.limits.limitMs(tree.path),
      track: (pid) => trackGroup(folder, pid),
      onExit: (command) => {
        if (command.role === "support") return;
        this.calls++;
        options.onCall?.();
      },
    });
  }

  /** Each test's outcome, by name. Only the tests of one call lie in the tree at a time. */
  async run(tree: Tree, tests: TestFile[], options: RunOptions = {}): Promise<Map<string, Ran>> {
    const ran = new Map<string, Ran>();
    const hanging = tests.filter((test) => this.hung.has(join(tree.path, test.path)));
    const paths = tests.filter((test) => !hanging.includes(test)).map((test) => test.path);
    const grouped = paths.length ? batches(tree.path, this.declared, paths) : [];
    const queue = [
      ...grouped.map((batch) => tests.filter((test) => batch.includes(test.path))),
      ...hanging.map((test) => [test]),
    ];
    const doubted: TestFile[] = [];
    for (const batch of queue) {
      const { outcomes, log, ms, timedOut, tookShortcut } = await this.call(tree, batch, options);
      const byPath = new Map(outcomes);
      const spoiled: TestFile[] = [];
      for (const test of batch) {
        const outcome = byPath.get(test.path);
        if (tookShortcut && !options.shortcut?.(outcome)) {
          doubted.push(test);
          continue;
        }
        const isTimeout = outcome?.status === "failed" && outcome.failure.kind === "timeout";
        if (isTimeout && timedOut && !options.edits) this.hung.add(join(tree.path, test.path));
        if (outcome || batch.length === 1)
          ran.set(test.name, { outcome: outcome ?? { status: "absent", reason: `see ${log}` }, log, ms });
        else spoiled.push(test);
      }
      queue.push(...splitUp(spoiled, batch.length, timedOut));
    }
    if (doubted.length === 0) return ran;
    return new Map([...ran, ...(await this.run(tree, doubted, { edits: options.edits }))]);
  }

  private async call(tree: Tree, batch: TestFile[], { edits, cover, apart, shortcut }: RunOptions): Promise<Call> {
    const overlay: Overlay = new Map([
      ...(edits ?? []),
      ...batch.map((test) => [test.path, Buffer.from(test.code)] as const),
    ]);
    const id = hash(
      JSON.stringify([tree.commit, tree.path, [...overlay].map(([path, content]) => [path, hash(content)])]),
    );
    let isNew = false;
    const call = await this.journal.once(id, async (): Promise<Call> => {
      isNew = true;
      this.progress(`${this.stageName}: ${count(batch.length, "test")} on the ${sideName(tree)}`);
      let calls = 0;
      const context = this.context(tree, { onCall: () => calls++ });
      const files = batch.map((test) => test.path);
      const began = performance.now();
      const { outcomes, exit, coverage, notes, tookShortcut } = await withOverlay(tree.path, overlay, () =>
        runTests(context, this.declared, files, { cover: cover?.files, apart, shortcut: Boolean(shortcut) }),
      );
      const tidied = [...outcomes].map(([path, outcome]): [string, Outcome] => [path, tidy(outcome, tree.path)]);
      return {
        outcomes: tidied,
        log: exit.log,
        ms: performance.now() - began,
        calls,
        timedOut: exit.timedOut,
        tookShortcut,
        coverage,
        notes,
      };
    });
    if (!isNew) this.calls += call.calls;
    if (!call.timedOut) this.limits.saw(tree.path, call.ms);
    if (call.coverage) cover?.into.push(call.coverage);
    for (const note of call.notes) this.notes.add(note);
    return call;
  }
}

const sideName = (tree: Tree): string => basename(tree.path).split("-")[1] ?? "tree";

/** Halving finds one culprit in few calls, but after a hang each wrong half would cost a whole time limit. */
function splitUp(spoiled: TestFile[], batchSize: number, timedOut: boolean): TestFile[][] {
  if (spoiled.length === 0) return [];
  if (spoiled.length < batchSize) return [spoiled];
  if (timedOut || spoiled.length <= 3) return spoiled.map((test) => [test]);
  const half = Math.ceil(spoiled.length / 2);
  return [spoiled.slice(0, half), spoiled.slice(half)];
}

/** Takes the tree's own path and the environment's secrets out of a failure, and bounds its size. */
function tidy(outcome: Outcome, tree: string): Outcome {
  if (outcome.status !== "failed") return masked(outcome);
  const clean = (text: string, most: number): string =>
    clip(masked(text).replaceAll(`file://${tree}/`, "").replaceAll(`${tree}/`, ""), most);
  const { kind, message, detail } = outcome.failure;
  return {
    status: "failed",
    failure: { kind, message: clean(message, MAX_MESSAGE), detail: detail && clean(detail, MAX_DETAIL) },
  };
}
