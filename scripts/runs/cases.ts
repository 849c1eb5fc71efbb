// Runs the script of some cases, and tells for each whether it gave what the parent gives.

import { clip } from "../base/text.ts";
import type { CheckOf, Script } from "../model/check.ts";
import { differingFields, shownField } from "../model/difference.ts";
import type { Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import { withBuild } from "./built.ts";
import { inTree } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";
import { keepRun, keptRun, parentRunFiles, type RunOptions, runFile, subsetFile } from "./kept.ts";
import { buildAndObserve, duration, type Observed, observedIn, type ScriptRun, seenIn, seenInAll } from "./probe.ts";
import { isShellScript } from "./shell-cases.ts";

const SHELL_MS = 15 * 60_000;
const MAX_FIELDS = 4;
const MAX_VALUE = 800;

/** Where only some cases are `needed`, the others may be left out, unless a run of all is kept. */
export async function runScript(
  job: JobContext,
  tree: Tree,
  script: Script,
  options: RunOptions,
  needed?: string[],
): Promise<Observed> {
  const subset = keptRun<string[]>(subsetFile(job, script));
  const asked = { ...options, only: needed?.every((label) => subset?.includes(label)) ? subset : undefined };
  const [whole, file] = [runFile(job, script, tree, options), runFile(job, script, tree, asked)];
  let run = keptRun<ScriptRun>(whole) ?? keptRun<ScriptRun>(file);
  if (!run) {
    run = await freshRun(job, tree, script, asked);
    keepRun(file, run);
  }
  if (run.ending !== "hung") job.limits.saw(run.tree, run.ms);
  return observedIn(run);
}

export async function freshRun(job: JobContext, tree: Tree, script: Script, options: RunOptions): Promise<ScriptRun> {
  // Each shell case has a time limit of its own.
  const limitMs = isShellScript(script) ? () => (job.review.timeoutSeconds ?? 0) * 1000 || SHELL_MS : options.limitMs;
  const offline = options.offline || script.offline;
  const setting = await withBuild(job, tree, { ...options, limitMs, offline }, script.build);
  return (await inTree(job, tree, setting, (each) => buildAndObserve(each, script, options))).value;
}

/** Every run that the parent has had, and at least one. */
export async function parentRuns(job: JobContext, script: Script): Promise<Observed[]> {
  const kept = parentRunFiles(job, script).flatMap((file) => keptRun<ScriptRun>(file) ?? []);
  return kept.length > 0 ? kept.map(observedIn) : [await runScript(job, job.review.trees.parent, script, {})];
}

export function outcomeOfCase(check: CheckOf<"case" | "timing">, run: Observed, parent: Observed[]): Outcome {
  const { label } = check;
  const fails = (message: string): Outcome => ({
    status: "failed",
    failure: { kind: "assertion", message: `${message} (${clip(label, MAX_VALUE)})`, detail: run.output },
  });
  if (run.ending === "unbuilt") return { status: "failed", failure: { kind: "load", message: run.output } };
  if (check.kind === "timing") {
    const ms = run.costs.get(label);
    if (ms && ms < check.underMs) return { status: "passed", cases: 1 };
    return fails(`expected under ${duration(check.underMs)}, actual ${ms ? duration(ms) : "no time"}`);
  }
  const seen = seenIn(run, label, "diff");
  const expected = seenInAll(parent, label, "parent");
  if (!seen || expected.length === 0) return { status: "absent", reason: "The script stopped before this case." };
  const fields = differingFields(expected, seen).map(shownField);
  if (fields.length === 0) return { status: "passed", cases: 1 };
  const said = fields
    .slice(0, MAX_FIELDS)
    .map(
      ({ path, parent, diff }) =>
        `${path && `${path}: `}expected ${clip(parent, MAX_VALUE)}, actual ${clip(diff, MAX_VALUE)}`,
    );
  return fails([...said, ...(fields.length > MAX_FIELDS ? [`and ${fields.length - MAX_FIELDS} more`] : [])].join("; "));
}
