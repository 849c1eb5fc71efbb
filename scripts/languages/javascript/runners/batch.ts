// Runs a batch in one call of jest or vitest, which record events through our reporter and measure their own coverage.

import { join } from "node:path";
import type { Env } from "../../../base/command.ts";
import { outcomesByFile } from "../../../formats/events.ts";
import { notCollected } from "../../../formats/failure.ts";
import { readLcov } from "../../../formats/lcov.ts";
import type { Request, Runner } from "../../runner.ts";
import { runMeasured } from "./v8-coverage.ts";

/** `commandFor` gets the folder for the coverage report. */
export function inOneCall(
  name: string,
  commandFor: (request: Request, folder: string) => { argv: string[]; env?: Env },
): Runner["run"] {
  const run: Runner["run"] = async (request) => {
    const { context, invocation } = request;
    const [events, folder] = [join(context.scratch(), "events"), context.scratch()];
    const { argv, env } = commandFor(request, folder);
    const exit = await context.exec({
      argv: [...invocation.prefix, ...argv],
      cwd: invocation.cwd,
      env: { ...invocation.env, ...env, JIT_REVIEW_EVENTS: events },
    });
    return { outcomes: outcomesByFile(events, request, notCollected(name)), exit, coverage: readLcov(folder, request) };
  };
  return (request) => runMeasured(request, run, true);
}
