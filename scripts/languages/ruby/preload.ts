// Runs each Ruby test file in a process of its own, with our hooks preloaded, and reads what that records.

import { delimiter, join } from "node:path";
import type { Env, Exit } from "../../base/command.ts";
import { shipped } from "../../base/home.ts";
import { casesIn, type Event, readEvents } from "../../formats/events.ts";
import { failureInOutput, NO_TESTS, outcomeOf } from "../../formats/failure.ts";
import { interrupted } from "../../formats/outcomes.ts";
import type { Outcome } from "../../model/outcome.ts";
import { runEachFile } from "../each-file.ts";
import type { Request, RunResults } from "../runner.ts";

/** Rails would start a process and a database for each core. */
const CALM: Env = { PARALLEL_WORKERS: "1" };

/** `commandFor` is given a file's absolute path. */
export function runPreloaded(
  request: Request,
  commandFor: (path: string) => { argv: string[]; env?: Env },
): Promise<RunResults> {
  const { RUBYLIB, RUBYOPT = "" } = { ...request.context.env, ...request.invocation.env };
  return runEachFile(request, (file, folder) => {
    const path = join(request.context.tree, file);
    const events = join(folder, "events");
    const { argv, env } = commandFor(path);
    const preload = {
      RUBYLIB: [RUBYLIB, shipped("scripts/languages/ruby/assets")].filter(Boolean).join(delimiter),
      RUBYOPT: `${RUBYOPT} -rjit_review_preload`,
      JIT_REVIEW_EVENTS: events,
      JIT_REVIEW_FILE: path,
      ...(request.isOwn && { JIT_REVIEW_OWN: "1" }),
    };
    return { argv, env: { ...CALM, ...env, ...preload }, read: (exit) => outcomeIn(readEvents(events), exit) };
  });
}

function outcomeIn(events: Event[], exit: Exit): Outcome {
  const outcome = outcomeOf(casesIn(events));
  const count = (name: string): number => events.filter(({ event }) => event === name).length;
  if (outcome.status === "failed") return outcome;
  if (count("start") > count("end")) return interrupted(exit, "error", `exit code ${exit.code}`);
  if (count("end") > 0) return outcome;
  return exit.code === 0 ? NO_TESTS : { status: "failed", failure: failureInOutput(exit, "load") };
}
