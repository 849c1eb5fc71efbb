// Runs a probe once on one tree, and collects what it observed.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { remove, writeFile } from "../base/files.ts";
import { readText } from "../base/read.ts";
import { type Lines, MARK, markedLines, parseLines } from "../formats/probe-lines.ts";
import type { RunContext } from "../languages/runner.ts";
import type { Side } from "../model/change.ts";
import type { Script } from "../model/check.ts";
import { ENDS_PROCESS, HANGS, NOT_OBSERVED, type Observation } from "../model/observation.ts";
import type { Coverage } from "../model/outcome.ts";
import { layOver } from "../trees/overlay.ts";
import type { Run } from "./in-tree.ts";
import { layOutProbe, type ProbeScript, whereProbesRun } from "./probe-script.ts";
import { runBuilds } from "./run-files.ts";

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
}

export type Observed = ScriptRun & Lines;

export const observedIn = (run: ScriptRun): Observed => ({ ...run, ...parseLines(run.written) });

export const duration = (ms: number): string => `${Number(ms.toPrecision(2))} ms`;

/** What a run saw of one case. Undefined when it stopped before that case. */
export function seenIn(
  { observations, stoppedOn, ending }: Observed,
  label: string,
  side: Side,
): Observation | undefined {
  const seen = observations.get(label);
  if (seen || ending === "full") return seen;
  if (stoppedOn === label) return ending === "hung" ? HANGS : ENDS_PROCESS;
  // When the diff fails between calls, the absent cases are the only trace of it, so they count.
  return stoppedOn !== undefined || (side === "parent" && ending !== "finished") ? undefined : NOT_OBSERVED;
}

/** The script goes in after the build, which might otherwise compile or lint it. */
export async function buildAndObserve(
  { review, tree, context, followed }: Run,
  script: Script,
  _cover?: string[],
): Promise<ScriptRun> {
  const began = performance.now();
  const laidOut = layOutProbe(script.file, script.code, {
    ...whereProbesRun(followed),
    changed: review.changed,
    at: script.at,
    run: script.run,
  });
  const failed = await runBuilds(context, followed);
  if (failed) {
    const { output, log, ms } = failed;
    return { written: "", ending: "unbuilt", output: output.trim().slice(-1500), log, ms, tree: tree.path };
  }
  layOver(tree, new Map(Object.entries(laidOut.files).map(([path, code]) => [path, Buffer.from(code)])));
  return { ...(await observe(context, laidOut)), ms: performance.now() - began };
}

export async function observe(context: RunContext, script: ProbeScript): Promise<ScriptRun> {
  const file = join(context.scratch(), "observations");
  writeFile(file, "");
  const command = script.command(context);
  const env = { ...command.env, JIT_PROBE_OUT: file, JIT_PROBE_MAX_BYTES: String(MAX_OBSERVED_BYTES) };
  try {
    const exit = await context.exec({ ...command, env });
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
  const errors = lines.filter((line) =>
    /^[\w.]*(Error|Exception)\b|^(fatal )?(error|panic)\b|\.go:\d+:\d+: |ERROR: /.test(line),
  );
  return (errors.length > 0 ? errors : lines).slice(-3).join(" | ").slice(0, 500);
}
