// Keeps each finished run by what ran, where and what for, so that none is made twice, even after a kill.

import { basename, join } from "node:path";
import { pathsIn } from "../base/disk.ts";
import { remove, replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { readJson } from "../base/read.ts";
import { type Check, contentOf, type Script } from "../model/check.ts";
import type { Tree } from "../model/review.ts";
import type { Setting } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";

export interface RunOptions extends Setting {
  /** Runs with another purpose are other runs, as reruns must be. Without one, it is the first. */
  purpose?: string;
  /** Source files whose lines to measure. */
  cover?: string[];
  /** The files may share a process, as they do in the project's own suite. */
  together?: boolean;
  /** The labels of the only cases that a shell script runs. */
  only?: string[];
}

const PARENT = "parent-";

/** The cases of a script share its runs. */
function folderOf({ review, baseline, build }: JobContext, subject: Check | Script): string {
  const content = contentOf("script" in subject ? subject.script : subject);
  return join(
    review.folder,
    "runs",
    hash(
      JSON.stringify([
        content,
        "kind" in subject && subject.kind === "test" && build,
        baseline?.builds ?? [],
        baseline?.copied ?? [],
      ]),
    ),
  );
}

export function runFile(job: JobContext, subject: Check | Script, tree: Tree, options: RunOptions): string {
  const { purpose = "round 1", overlay = new Map(), control = false, setup = false, together = false } = options;
  const laid = [...overlay].map(([path, content]) => [path, Buffer.isBuffer(content) ? hash(content) : content]);
  const isApart = "kind" in subject && job.keptApart.has(subject);
  const name = hash(
    JSON.stringify([tree.commit, tree.side, purpose, laid, control, setup, together, isApart, ...(options.only ?? [])]),
  );
  return join(folderOf(job, subject), `${tree.side === "parent" && laid.length === 0 ? PARENT : ""}${name}.json`);
}

/** The files of the runs on the parent as it is. */
export function parentRunFiles(job: JobContext, subject: Script): string[] {
  return pathsIn(folderOf(job, subject)).filter((path) => basename(path).startsWith(PARENT) && path.endsWith(".json"));
}

/** Holds the labels of those cases of a script that may run without the others. */
export const subsetFile = (job: JobContext, subject: Script): string => join(folderOf(job, subject), "subset.json");

export const keptRun = <T>(file: string): T | undefined => readJson<T>(file);

export const keepRun = (file: string, run: unknown): void => replaceFile(file, JSON.stringify(run));

/** For what gave no verdict, and may give one once its cause is mended. */
export const forgetRuns = (job: JobContext, subject: Check | Script): void => remove(folderOf(job, subject));
