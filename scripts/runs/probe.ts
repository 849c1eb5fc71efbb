// Runs a probe once on one tree, and collects what it observed.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { remove, writeFile } from "../base/files.ts";
import { readText } from "../base/read.ts";
import { type Lines, MARK, markedLines, parseLines } from "../formats/probe-lines.ts";
import type { RunContext } from "../languages/runner.ts";
import { shownObservation } from "../model/observation.ts";
import type { Tree } from "../model/review.ts";
import { layOver } from "../trees/overlay.ts";
import type { Run } from "./in-tree.ts";
import type { ProbeScript } from "./probe-script.ts";
import { runBuilds } from "./run-files.ts";

export const MAX_OBSERVED_BYTES: number = 64 * 1024 * 1024;

export interface Observed extends Lines {
  /** `full`: the observations passed their size limit. `unbuilt`: the build before it failed. */
  ending: "finished" | "crashed" | "hung" | "full" | "unbuilt";
  /** The most telling part of the script's other output. */
  output: string;
  log: string;
}

export const NOT_OBSERVED = "(not observed)";

export const duration = (ms: number): string => `${Number(ms.toPrecision(2))} ms`;

/** What a run saw for one label, in the words of a lead. */
export function seenIn({ observations, stoppedOn, ending }: Observed, label: string): string {
  const seen = observations.get(label);
  if (seen) return shownObservation(seen);
  if (stoppedOn !== label) return NOT_OBSERVED;
  return ending === "hung" ? "(hangs)" : "(ends the process)";
}

/** The script goes in after the build, which might otherwise compile or lint it. It may skip the labels not in `only`. */
export async function buildAndObserve(
  { context, followed }: Run,
  tree: Tree,
  script: ProbeScript,
  only?: string[],
): Promise<Observed> {
  const failed = await runBuilds(context, followed);
  if (failed)
    return { ...parseLines(""), ending: "unbuilt", output: failed.output.trim().slice(-1500), log: failed.log };
  layOver(tree, new Map(Object.entries(script.files).map(([path, code]) => [path, Buffer.from(code)])));
  return observe(context, script, only);
}

export async function observe(context: RunContext, script: ProbeScript, only?: string[]): Promise<Observed> {
  const file = join(context.scratch(), "observations");
  writeFile(file, "");
  if (only) writeFile(`${file}.only`, JSON.stringify(only));
  const command = script.command(context);
  const env = {
    ...command.env,
    JIT_PROBE_OUT: file,
    JIT_PROBE_MAX_BYTES: String(MAX_OBSERVED_BYTES),
    JIT_PROBE_ONLY: only && `${file}.only`,
  };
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
      ...parseLines(normal(text + markedLines(readText(exit.log)?.split("\n[output cut")[0] ?? ""))),
      ending: full ? "full" : exit.timedOut ? "hung" : exit.code === 0 ? "finished" : "crashed",
      output: normal(telling(exit.output)),
      log: exit.log,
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
