// Settles on the test command: the one given, or the one declared. It is never guessed.

import { badInput, Stop } from "../base/stop.ts";
import { oneLine, shellLine } from "../base/text.ts";
import { EXAMPLE_COMMAND } from "../languages/tool-names.ts";
import { type Candidate, candidatesOf, findDeclaredCommand, findIfReadable } from "./declared-command.ts";

const NONE = "JIT-review requires a declared test or check command in AGENTS.md Development Commands. Aborting.";

export interface Suggestion {
  command: string;
  /** The file that points to it. */
  source: string;
}

export function chooseCommand(
  root: string,
  changed: string[],
  given: string | undefined,
  suggest: (root: string, changed: string[]) => Suggestion[],
): Candidate {
  if (given !== undefined) return givenCommand(root, changed, given.trim());
  const declared = findDeclaredCommand(root, changed);
  if (declared.found === "one") return declared.candidate;
  if (declared.found === "none") throw noCommand(suggest(root, changed));
  const { candidates } = declared;
  throw new Stop("needsDecision", {
    code: "ambiguous-command",
    message: `The instructions do not clearly give one test command (${[...new Set(candidates.map((each) => each.source))].join(", ")}).`,
    hint: "Pick the one that runs the tests of the changed code, or ask the user, then run start again with --test-command.",
    choices: candidates.map((candidate) => choiceFor(candidate, candidates)),
    candidates,
  });
}

function noCommand(suggestions: Suggestion[]): Stop {
  const [first] = suggestions;
  const listed = suggestions.map(({ command, source }) => `  - ${oneLine(command)} (${source})\n`).join("");
  const hint = [
    first &&
      `The project's files suggest:\n${listed}Ask the user whether that is right. On a yes, run start again with ${shellLine(["--test-command", first.command])}\n`,
    `${first ? "To settle it for good, add" : "Add"} these lines to AGENTS.md, with the project's own command:\n`,
    `## Development Commands\n\n- Test: \`${first?.command ?? EXAMPLE_COMMAND}\``,
    !first && "\nOr, if the user gives the command, pass it with --test-command.",
  ];
  return new Stop("noCommand", {
    code: "no-test-command",
    message: NONE,
    hint: hint.filter(Boolean).join("\n"),
    suggestions: suggestions.map(({ command }) => command),
  });
}

/** Two folders may declare the same words, and a choice has to tell them apart. */
function choiceFor({ command, cwd }: Candidate, all: Candidate[]): string {
  const isShared = all.some((other) => other.command === command && other.cwd !== cwd);
  return isShared && cwd ? `cd ${shellLine([cwd])} && ${command}` : command;
}

/** A listed candidate keeps the folder that it was declared in; any other command runs from the root. */
function givenCommand(root: string, changed: string[], command: string): Candidate {
  if (!command) throw badInput("usage", "--test-command is empty.", "Give the command that runs the tests.");
  const listed = candidatesOf(findIfReadable(root, changed));
  const match = listed.find((candidate) => choiceFor(candidate, listed) === command);
  return match
    ? { ...match, source: `--test-command, listed in ${match.source}` }
    : { command, cwd: "", source: "--test-command" };
}
