// Runs a probe once on one tree, and collects what it observed.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Exit } from "../base/command.ts";
import { remove, writeFile } from "../base/files.ts";
import { readText } from "../base/read.ts";
import { oneLine } from "../base/text.ts";
import { type Lines, MARK, markedLines, parseLines } from "../formats/probe-lines.ts";
import type { RunContext } from "../languages/runner.ts";
import { ERROR_LINE } from "../languages/tool-names.ts";
import type { Side } from "../model/change.ts";
import type { Script } from "../model/check.ts";
import { mergeCoverage } from "../model/line-coverage.ts";
import { ENDS_PROCESS, HANGS, NOT_OBSERVED, type Observation } from "../model/observation.ts";
import type { Coverage } from "../model/outcome.ts";
import { layOver } from "../trees/overlay.ts";
import { withEnv } from "./context.ts";
import type { Run } from "./in-tree.ts";
import type { RunOptions } from "./kept.ts";
import { measuring } from "./lines.ts";
import { layOutProbe, type ProbeScript, whereProbesRun } from "./probe-script.ts";
import type { Followed } from "./routes.ts";
import { runBuilds, runTests } from "./run-files.ts";
import { isShellScript, labelOfCase } from "./shell-cases.ts";

export const MAX_OBSERVED_BYTES: number = 64 * 1024 * 1024;

/** One run of a script, as it is kept. */
export interface ScriptRun {
  /** Its observations, in the line format. */
  written: string;
  /** `full`: the observations passed their size limit. `unbuilt`: the build before it failed. */
  ending: "finished" | "crashed" | "hung" | "full" | "unbuilt";
  /** The most telling part of the script's other output. */
  output: string;
  log: string;
  ms: number;
  /** The path of the tree that it ran in. */
  tree: string;
  /** Of the files that were to be measured. */
  coverage?: Coverage;
  /** By label, the lines that a case ran by itself, as file:line. */
  linesRun?: Record<string, string[]>;
  /** The labels of the cases that ran, unless all did. */
  only?: string[];
}

export type Observed = ScriptRun & Lines;

export const observedIn = (run: ScriptRun): Observed => ({ ...run, ...parseLines(run.written) });

export const duration = (ms: number): string => `${Number(ms.toPrecision(2))} ms`;

/** What a run saw of one case. Undefined when it left that case out, or stopped before it. */
export function seenIn(
  { observations, stoppedOn, ending, only }: Observed,
  label: string,
  side: Side,
): Observation | undefined {
  const seen = observations.get(label);
  if (seen || ending === "full" || only?.includes(label) === false) return seen;
  if (stoppedOn === label) return ending === "hung" ? HANGS : ENDS_PROCESS;
  // When the diff fails between calls, the absent cases are the only trace of it, so they count.
  return stoppedOn !== undefined || (side === "parent" && ending !== "finished") ? undefined : NOT_OBSERVED;
}

export const seenInAll = (runs: Observed[], label: string, side: Side): Observation[] =>
  runs.flatMap((run) => seenIn(run, label, side) ?? []);

/** The script goes in after the build, which might otherwise compile or lint it. */
export async function buildAndObserve(
  { review, tree, context, followed }: Run,
  script: Script,
  { cover, only }: Pick<RunOptions, "cover" | "only"> = {},
): Promise<ScriptRun> {
  const began = performance.now();
  const laidOut = layOutProbe(script.file, script.code, {
    ...whereProbesRun(followed),
    changed: review.changed,
    at: script.at,
    run: script.run,
    only,
  });
  const failed = laidOut.inRunner ? undefined : await runBuilds(context, followed);
  if (failed) {
    const { output, log, ms } = failed;
    return { written: "", ending: "unbuilt", output: output.trim().slice(-1500), log, ms, tree: tree.path };
  }
  layOver(tree, new Map(Object.entries(laidOut.files).map(([path, code]) => [path, Buffer.from(code)])));
  const folder = context.scratch();
  try {
    const isBuilt =
      Boolean(script.build) || [followed.added, ...followed.routes.map(({ builds }) => builds)].flat().length > 0;
    const commands = [isShellScript(script) ? script.code : "", script.build, script.run].join("\n");
    const lines = measuring(context, review.files, { folder, cover, isBuilt, commands });
    const run = await observe(
      lines.context,
      laidOut,
      laidOut.inRunner && ((each) => runAsTest(each, followed, laidOut, cover)),
    );
    const ms = performance.now() - began;
    const { coverage, linesRun } = await lines.read(
      (key) => (isShellScript(script) && labelOfCase(context, key)) || key,
    );
    const written = run.written.replaceAll(folder, "<lines>");
    return { ...run, written, ms, coverage: mergeCoverage([run.coverage, coverage]), linesRun, only };
  } finally {
    remove(folder);
  }
}

type Ran = Exit & { coverage?: Coverage };

/** A test that does not pass ends the script as a crash does, so that its reason is shown. */
async function runAsTest(
  context: RunContext,
  followed: Followed,
  { path, inRunner }: ProbeScript,
  cover?: string[],
): Promise<Ran> {
  const { outcomes, exit, coverage } = await runTests(withEnv(context, inRunner?.env?.(context)), followed, [path], {
    cover: inRunner?.measures ? cover : undefined,
  });
  const outcome = outcomes.get(path);
  if (!outcome || outcome.status === "passed") return { ...exit, code: 0, coverage };
  const why =
    outcome.status === "failed" ? outcome.failure.message : "reason" in outcome ? outcome.reason : outcome.status;
  return { ...exit, code: 1, coverage, output: `Error in ${path}: ${oneLine(why ?? outcome.status)}` };
}

export async function observe(
  context: RunContext,
  script: ProbeScript,
  start: (context: RunContext) => Promise<Ran> = (each) => each.exec(script.command(each)),
): Promise<ScriptRun> {
  const file = join(context.scratch(), "observations");
  writeFile(file, "");
  const env = { JIT_PROBE_OUT: file, JIT_PROBE_MAX_BYTES: String(MAX_OBSERVED_BYTES) };
  try {
    const exit = await start(withEnv(context, env));
    const written = readStart(file);
    const normal = (text: string): string =>
      text
        .replaceAll(pathToFileURL(context.tree).pathname, "<tree>")
        .replaceAll(context.tree, "<tree>")
        .replaceAll(context.env.TMPDIR || context.tree, "<temp>");
    const complete = exit.code === 0 && written.length > 0 && written.length < MAX_OBSERVED_BYTES;
    const text = complete ? `${written}\n` : written.toString("utf8", 0, written.lastIndexOf("\n") + 1);
    const full =
      written.length >= MAX_OBSERVED_BYTES || (exit.output.includes(MARK) && exit.output.includes("\n[output cut"));
    return {
      written: normal(
        text + (script.read?.(context) ?? "") + markedLines(readText(exit.log)?.split("\n[output cut")[0] ?? ""),
      ),
      ending: full ? "full" : exit.timedOut ? "hung" : exit.code === 0 ? "finished" : "crashed",
      output: normal(telling(exit.output)),
      log: exit.log,
      ms: exit.ms,
      tree: context.tree,
      coverage: exit.coverage,
    };
  } finally {
    remove(dirname(file));
  }
}

function readStart(file: string): Buffer {
  const fd = openSync(file, "r");
  try {
    const buffer = Buffer.alloc(Math.min(fstatSync(fd).size, MAX_OBSERVED_BYTES));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, 0));
  } finally {
    closeSync(fd);
  }
}

function telling(output: string): string {
  const lines = output
    .slice(-20_000)
    .split("\n")
    .filter((line) => line.trim() && !line.includes(MARK));
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  return (errors.length > 0 ? errors : lines).slice(-3).join(" | ").slice(0, 500);
}
