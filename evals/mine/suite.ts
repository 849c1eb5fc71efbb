// Finds a mined project's test command, and the kind of fixture that it makes.

import { badInput } from "../../scripts/base/stop.ts";
import { shellLine } from "../../scripts/base/text.ts";
import { findDeclaredCommand } from "../../scripts/command/declared-command.ts";
import { suggestCommands } from "../../scripts/evidence/suggestions.ts";
import type { Scenario } from "../scenario-schema.ts";
import type { Commit } from "./history.ts";
import { testsOf } from "./history.ts";

/** The command that the project declares, or else the one that its files suggest. */
export function declaredSuite(tree: string): string {
  const declared = findDeclaredCommand(tree, []);
  const found = declared.found === "one" ? declared.candidate : { cwd: "", ...suggestCommands(tree, [])[0] };
  if (found.command) return found.cwd ? `cd ${shellLine([found.cwd])} && ${found.command}` : found.command;
  throw badInput("no-test-command", "The project declares no test command.", "Give one with --test-command.");
}

export function toolchainOf(suite: string, commits: Commit[]): Scenario["toolchain"] {
  const [test = ""] = commits.flatMap(testsOf);
  if (/\bgo test\b/.test(suite)) return "go";
  if (/\bunittest\b/.test(suite)) return "unittest";
  if (/\bpytest\b/.test(suite) || test.endsWith(".py")) return "pytest";
  return test.endsWith(".go") ? "go" : test.endsWith(".ts") ? "typescript" : "javascript";
}
