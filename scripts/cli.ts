// Arguments in, output and exit code out. Each step is loaded only when it is called, to keep start-up short.

import { readFileSync } from "node:fs";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { assume } from "./base/authority.ts";
import { shipped } from "./base/home.ts";
import { asStop, badInput, EXIT } from "./base/stop.ts";
import { printOutput, printStop } from "./render/terminal.ts";
import { GRANTS, type Output } from "./steps/step.ts";

const REVIEW = "the review folder that start printed";
const WAIT = ["--wait", "wait for the end, however long, instead of exiting 7 after 100 s"] as const;
const RED = ["--allow-red-baseline", "go on although the parent's own tests fail, if the user says so"] as const;

const words = process.argv.slice(2);
const json = words.includes("--json");

// A reader such as `head` may close the pipe early.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const program = new Command("jit-review")
  .description("Proves which tests pass on the parent revision and fail on a diff.")
  .version(JSON.parse(readFileSync(shipped("package.json"), "utf8")).version, "--version")
  .addHelpText(
    "after",
    "\nExit codes: 0 done, 1 findings (--fail-on), 2 bad input, 3 no declared test command, 4 needs a decision,\n" +
      "5 red baseline, 6 no verdict possible, 7 still running (call the same step again).",
  )
  .configureOutput({ writeErr: () => {} })
  .exitOverride();

// biome-ignore lint/suspicious/noExplicitAny: commander hands each step the arguments that its definition lists
type Step = (...args: any[]) => Output | Promise<Output>;

function step(name: keyof typeof GRANTS, summary: string, load: () => Promise<Step>): Command {
  return program
    .command(name, { hidden: name === "work" || name === "hook" })
    .description(summary)
    .option("--json", "print one JSON object")
    .action(async (...args: unknown[]) => {
      assume(GRANTS[name]);
      const output = await (await load())(...args);
      printOutput(output, json);
      process.exitCode = output.exit ?? EXIT.done;
    });
}

function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError("Give a number of seconds above 0.");
  return value;
}

function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give NAME=VALUE, such as DATABASE_URL=postgres://localhost/app_{side}.");
  return { ...earlier, [name]: value };
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const withTarget = (command: Command): Command =>
  command
    .argument("[target]", "staged, unstaged, working, branch, since-last, pr:N or its URL, a commit, or A..B")
    .option("--base <ref>", "what branch is compared with (default: the default branch)")
    .option("--request <text>", "what the user asked the change to do, in their words, for a promise to quote")
    .option("--path <path>", "review only the changes under this path; may be repeated", collect)
    .option("--test-command <command>", "the test command that the user gave, or a listed candidate")
    .option("--setup <command>", "install dependencies into each tree with this command")
    .option("--confirm-large", "go on with more than 10 source files or 500 changed lines of source")
    .option(...RED)
    .option("--timeout <seconds>", "the limit for each run of this review (default: from the baseline)", seconds)
    .option(
      "--env <name=value>",
      "set a variable for the runs; {side} becomes parent or diff; may be repeated",
      variable,
    )
    .option("--shared-services", "let both sides use one database, one side at a time, although the diff migrates it")
    .option("--no-sandbox", "leave the repository and its dependencies writable for the runs, if the user says so")
    .option("--no-network", "cut the runs off from the network")
    .option("--whole-suite", "run the whole suite on the diff even when the baseline takes over a minute")
    .option("--no-suite", "run none of the project's own tests on the diff")
    .option(
      "--replay-seconds <seconds>",
      "the time for replaying the tests' calls, with variations, on both sides; 0 turns it off",
      (text) => (text === "0" ? 0 : seconds(text)),
      10,
    )
    .option("--no-cache", "use neither an earlier review's green baseline nor its remembered findings")
    .option("--dry-run", "resolve the target and the test command, and run nothing");

const withFormats = (command: Command, gates: string): Command =>
  command
    .addOption(
      new Option("--format <format>", "for programs, or the whole report").choices([
        "markdown",
        "json",
        "sarif",
        "github",
        "actions",
      ]),
    )
    .addOption(new Option("--fail-on <what>", gates).choices(["bug", "catch"]));

withTarget(
  step(
    "start",
    "Resolve the diff, build both trees, run the project's tests on each and print leads and a brief",
    async () => (await import("./steps/start.ts")).start,
  ),
).option("--wait", "wait for the baseline and all leads, instead of returning within 10 s");

withFormats(
  withTarget(
    step(
      "check",
      "Find and prove what the project's own tests show of a change, with no model",
      async () => (await import("./steps/check.ts")).check,
    ),
  ),
  "catch: exit 1 for any difference, not only for a failing test",
)
  .option("--seconds <seconds>", "stop after this long, and say what was left out", seconds)
  .addOption(new Option("--wait").hideHelp());

step(
  "probe",
  "Run one script on both trees and compare what it observed",
  async () => (await import("./steps/probe.ts")).probe,
)
  .argument("<review>", REVIEW)
  .argument("<file>", "the script; see references/probes.md")
  .option("--stdin", "read the script from standard input; FILE only names it")
  .option("--at <folder>", "where in the trees the script goes (default: the root)")
  .option("--build <command>", "run this once in each tree first; its output lasts for the review")
  .option("--run <command>", "how to run a script in another language; {} stands for its path")
  .option("--early", "with --wait, still answer from the first runs, however long they take")
  .option(...WAIT);

step(
  "verify",
  "Run the tests of REVIEW/plan.yaml on both trees, filter them and try the mutants",
  async () => (await import("./steps/verify.ts")).verify,
)
  .argument("<review>", REVIEW)
  .option("--plan <file>", "store this as the plan first; - is standard input")
  .option("--early", "answer from the first runs; the proof, the suite and the mutants go on behind")
  .option("--no-mutants", "the quick pass: tests that pass on both sides get no mutant and no reruns")
  .option("--serial", "never run the two sides at once")
  .option("--slow-test <seconds>", "skip mutants when a warm run of one test takes longer (default: 30)", seconds)
  .option(...RED)
  .option(...WAIT);

withFormats(
  step(
    "report",
    "Print the findings, judged by REVIEW/judgements.yaml",
    async () => (await import("./steps/report.ts")).report,
  ),
  "bug: exit 1 for a bug or a red suite; catch: exit 0 only when it is safe",
)
  .argument("<review>", REVIEW)
  .option("--judgements <file>", "store this as the judgements first; - is standard input")
  .option(...RED)
  .option(...WAIT);

step(
  "reproduce",
  "Run one test on both trees and show its whole failure",
  async () => (await import("./steps/reproduce.ts")).reproduce,
)
  .argument("<review>", REVIEW)
  .argument("<name>", "the test's name in the plan")
  .option(...WAIT);

step(
  "status",
  "Show the findings' state and history, or this repository's open reviews",
  async () => (await import("./steps/status.ts")).status,
).argument("[review]", REVIEW);

step(
  "recheck",
  "Run the catching tests on the working tree as it is now",
  async () => (await import("./steps/recheck.ts")).recheck,
)
  .argument("<review>", REVIEW)
  .option(...WAIT);

step(
  "save",
  "Propose where tests go; with --yes, write and stage them",
  async () => (await import("./steps/save.ts")).save,
)
  .argument("<review>", REVIEW)
  .argument("[names...]", "tests' names in the plan")
  .option("--all", "every catching test that was not judged intended")
  .option("--to <path>", "a file, or a folder for several tests, from the repository's root")
  .option("--yes", "write the files; nothing is ever overwritten")
  .option(...WAIT);

step(
  "discard",
  "End the review's worker and remove all its files",
  async () => (await import("./steps/discard.ts")).discard,
)
  .argument("<review>", REVIEW)
  .option("--remember", "keep the findings, for the next review of this branch to run again");

step(
  "doctor",
  "Check Node, git, the declared command and its runner",
  async () => (await import("./steps/doctor.ts")).doctor,
);

step(
  "install",
  "Put a self-contained copy of the skill where an agent host looks",
  async () => (await import("./steps/install.ts")).install,
)
  .option("--host <host>", "claude, codex, cursor, copilot, gemini, opencode or agents", "claude")
  .option("--global", "for every project, in the home folder")
  .option("--hook", "instead, have the host run check at the end of each turn in this project")
  .option("--remove", "with --hook: take it out again")
  .option("--seconds <seconds>", "with --hook: its time for one turn", seconds, 60);

step("hook", "What install --hook has the host run", async () => (await import("./steps/hook.ts")).hook)
  .requiredOption("--root <folder>")
  .requiredOption("--declared <commands>")
  .requiredOption("--seconds <seconds>", "", seconds);

step("work", "The background worker", async () => (await import("./steps/work.ts")).work)
  .argument("<review>")
  .argument("<starter>");

try {
  await program.parseAsync(words, { from: "user" });
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) {
    const stop = error instanceof CommanderError ? usage(error) : asStop(error);
    printStop(stop.kind === "stillRunning" ? (await import("./steps/ask.ts")).withWhatIsKnown(stop) : stop, json);
    process.exitCode = EXIT[stop.kind];
  }
}

function usage(error: CommanderError): ReturnType<typeof badInput> {
  const [name = ""] = words;
  const known = Object.hasOwn(GRANTS, name);
  const message = error.code === "commander.help" ? "No step was named." : error.message.replace(/^error: /, "");
  return badInput("usage", message, `Run jit-review ${known ? `${name} ` : ""}--help to see the usage.`);
}
