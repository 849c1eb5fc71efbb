// Keeps the files of one runner call apart, by giving each a process of its own.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Env, Exit } from "../base/command.ts";
import { writeFile } from "../base/files.ts";
import { shipped } from "../base/home.ts";
import { failureInOutput } from "../formats/failure.ts";
import type { Outcome } from "../model/outcome.ts";
import type { Request, RunResults } from "./runner.ts";

export interface Job {
  /** Without the invocation's prefix. */
  argv: string[];
  env?: Env;
  /** Absolute, if not the invocation's. */
  cwd?: string;
  /** Reads the outcome once the job's process has ended by itself. */
  read(exit: Exit): Outcome | undefined;
}

/** Runs one job for each file, in turn and in one runner call. `folder` is an empty folder for that job. */
export async function runEachFile(
  request: Request,
  jobFor: (file: string, folder: string) => Job,
): Promise<RunResults> {
  const { context, invocation, files } = request;
  const { cwd, prefix, env } = invocation;
  const jobs = files.map((file) => jobFor(file, context.scratch()));
  const commands = jobs.map((job) => ({ argv: [...prefix, ...job.argv], env: job.env, cwd: job.cwd ?? cwd }));
  const [only] = commands;
  let exit: Exit;
  const exits: Exit[] = [];
  if (only && commands.length === 1) {
    exit = await context.exec({ ...only, env: { ...env, ...only.env } });
    exits.push(exit);
  } else {
    const marker = `# jit-review ${randomUUID()}`;
    const list = join(context.scratch(), "jobs.json");
    writeFile(list, JSON.stringify({ jobs: commands, marker }));
    // The project's preloads are for its tests, not for the driver.
    const held = { NODE_OPTIONS: undefined, JIT_REVIEW_NODE_OPTIONS: env.NODE_OPTIONS ?? context.env.NODE_OPTIONS };
    exit = await context.exec({
      argv: [process.execPath, shipped("scripts/languages/each-file.mjs"), list],
      cwd,
      env: { ...env, ...held },
    });
    let from = 0;
    let expected = 0;
    for (const found of exit.output.matchAll(new RegExp(`^${marker} (\\d+) (\\w+) (\\d+)$`, "gm"))) {
      const [line, index, code, ms] = found;
      const output = exit.output.slice(from, found.index);
      const own = { ...exit, output, code: code === "null" ? null : Number(code), ms: Number(ms), timedOut: false };
      // After a cut in the log, the output before a marker may be another job's.
      if (Number(index) === expected) exits[expected] = own;
      [from, expected] = [found.index + line.length, Number(index) + 1];
    }
  }
  const outcomes = new Map<string, Outcome>();
  for (const [at, file] of files.entries()) {
    const own = exits[at];
    if (!own || own.code === 127) continue;
    const outcome = own.timedOut ? { status: "failed" as const, failure: failureInOutput(own) } : jobs[at]?.read(own);
    if (outcome) outcomes.set(file, outcome.status === "passed" ? { ...outcome, ms: own.ms } : outcome);
  }
  return { outcomes, exit };
}
