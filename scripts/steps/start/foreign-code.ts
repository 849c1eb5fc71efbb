// Stops before somebody else's code runs with nothing to protect the user's files.

import { sandboxAdvice } from "../../base/sandbox.ts";
import { Stop } from "../../base/stop.ts";

export function refuseUnsandboxed(target: string): never {
  throw new Stop("needsDecision", {
    code: "no-sandbox",
    message: `${target} is someone else's code, and no sandbox works on this machine, so it would run with all of the user's rights.`,
    hint: `Nothing was fetched or run. Ask the user whether they trust it, and only then run start again with --no-sandbox. ${sandboxAdvice()}`,
    choices: ["--no-sandbox"],
  });
}
