// Keeps the files of one runner call apart, by giving each a process of its own.

import type { Env, Exit } from "../base/command.ts";
import { writeFile } from "../base/files.ts";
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

/** Runs one job for each file, in turn, as one runner call with one log. `folder` is an empty folder for that job. */
export async function runEachFile(
  request: Request,
  jobFor: (file: string, folder: string) => Job,
): Promise<RunResults> {
  const { context, invocation, files } = request;
  const outcomes = new Map<string, Outcome>();
  const exits: Exit[] = [];
  for (const file of files) {
    const { argv, env, cwd = invocation.cwd, read } = jobFor(file, context.scratch());
    const role = exits.length === 0 ? "runner" : "support";
    const exit = await context.exec({
      argv: [...invocation.prefix, ...argv],
      cwd,
      env: { ...invocation.env, ...env },
      role,
    });
    exits.push(exit);
    if (exit.code === 127) break;
    const outcome: Outcome | undefined = exit.timedOut
      ? { status: "failed", failure: failureInOutput(exit) }
      : read(exit);
    if (outcome) outcomes.set(file, outcome.status === "passed" ? { ...outcome, ms: exit.ms } : outcome);
  }
  const last = exits.at(-1) as Exit;
  const output = exits.map((each) => each.output).join("\n");
  if (exits.length > 1) writeFile(last.log, output);
  return { outcomes, exit: { ...last, output, timedOut: exits.some((each) => each.timedOut) } };
}
