// `npm run eval`: arguments in, results and exit code out.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { shipped } from "../scripts/base/home.ts";
import { asStop, badInput, EXIT } from "../scripts/base/stop.ts";
import type { Output } from "../scripts/steps/step.ts";
import { commandAgent } from "./agents/command.ts";
import { AGENTS } from "./agents/index.ts";
import { type BatchOptions, runBatch } from "./batch.ts";
import { captureByHand, finishByHand, prepareByHand } from "./by-hand.ts";
import { compareFolders } from "./compare.ts";
import { grade, type Result } from "./grade/index.ts";
import { mine } from "./mine/index.ts";
import { publishedOf } from "./registries.ts";
import { openRun, storeJson } from "./run.ts";
import { TAGS } from "./scenario-schema.ts";
import { type Choice, chooseScenarios, loadScenario, SCENARIOS, scenarioNames } from "./scenarios.ts";
import { EVALS_FILE, skillCreatorEvals } from "./skill-creator.ts";
import { measureMutants, measureSources } from "./sources.ts";
import { resultText, summarise, summaryText } from "./summary.ts";
import { validateAll } from "./validate.ts";
import { timeSteps } from "./waiting.ts";

interface RunOptions extends Omit<BatchOptions, "host">, Choice {
  agent: keyof typeof AGENTS;
  agentCommand?: string;
  model?: string;
}

const json = process.argv.includes("--json");
const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "-");

const FOLDER = ["--scenarios <folder>", "where the scenario files are", SCENARIOS] as const;
const OUT = ["--out <folder>", "where the records of each run go", join(shipped("evals/results"), stamp)] as const;
const BASELINE = ["--without-skill", "a baseline: the same request, with no skill installed"] as const;
const COMPARE = new Option("--compare", "both arms: the same request with the skill and without it").conflicts(
  "withoutSkill",
);
const TAG = new Option("--tag <tag>", "with no names: only the scenarios of this kind").choices(TAGS);
const HOLDOUT = ["--holdout", "with no names: the held-out scenarios, in place of the others"] as const;
const KEEP = ["--keep", "keep the workspace of a run that passes too"] as const;
const RUN = "the folder that prepare printed after Run";

// Exiting runs the handler that ends the agents' process groups.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

const program = new Command("npm run eval --")
  .description("Runs scenarios against an agent, and grades what it left behind. See docs/evals.md.")
  .addHelpText("after", "\nExit codes: 0 all passed, 1 a run failed or none ran, 2 bad input, 6 the harness failed.")
  .exitOverride();

// biome-ignore lint/suspicious/noExplicitAny: commander hands each action the arguments that its definition lists
function command(name: string, summary: string, action: (...args: any[]) => Output | Promise<Output>): Command {
  return program
    .command(name, { isDefault: name === "run" })
    .description(summary)
    .option("--json", "print one JSON object")
    .action(async (...args: unknown[]) => {
      const output = await action(...args);
      console.log(json ? JSON.stringify(output.json) : output.text);
      process.exitCode = output.exit ?? EXIT.done;
    });
}

function amount(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

function times(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
  return Number(text);
}

function day(text: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(Date.parse(text)))
    throw new InvalidArgumentError("Give a date such as 2026-01-31.");
  return text;
}

function whole(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const exitOf = (results: Result[]): number => (results.length > 0 && results.every((each) => each.passed) ? 0 : 1);

async function run(names: string[], options: RunOptions): Promise<Output> {
  const scenarios = chooseScenarios(names, options);
  const agent = options.agentCommand ? commandAgent(options.agentCommand) : AGENTS[options.agent](options.model);
  const { host, findingsOnly } = agent;
  if (findingsOnly && (options.compare || options.withoutSkill))
    throw badInput(
      "needs-skill",
      `--agent ${options.agent} cannot run without the skill.`,
      "Leave out --compare and --without-skill.",
    );
  const batch = await runBatch(
    scenarios,
    agent,
    { ...options, host, findingsOnly },
    json ? console.error : console.log,
  );
  const summary = summarise(batch.results);
  const whole = { agent: options.agentCommand ?? options.agent, withSkill: !options.withoutSkill, summary, ...batch };
  if (summary.runs === 0) return { json: whole, text: "No scenario ran.", exit: 1 };
  storeJson(options.out, "summary", whole);
  if (options.compare) {
    const { json: comparison, text } = await compareFolders(options.out);
    // A miss is a figure of the comparison, not a failure of it.
    return { json: { ...whole, comparison }, text: `\n${text}`, exit: batch.broken.length > 0 ? 1 : 0 };
  }
  return {
    json: whole,
    text: `\n${summaryText(summary)}\nNot run       ${batch.skipped.length} skipped, ${batch.broken.length} in error\nRecords       ${options.out}`,
    exit: batch.broken.length > 0 ? 1 : exitOf(batch.results),
  };
}

async function gradeAll(paths: string[], { keep }: { keep?: boolean }): Promise<Output> {
  const results: Result[] = [];
  for (const each of paths.map(openRun)) results.push(await grade(each, keep));
  const summary = summarise(results);
  const text = [...results.map(resultText), "", summaryText(summary)].join("\n");
  return { json: { summary, results }, text, exit: exitOf(results) };
}

function list({ scenarios: folder }: { scenarios: string }): Output {
  const scenarios = scenarioNames(folder).map((each) => {
    const { name, toolchain, hard, tags, holdout, purpose, fixture } = loadScenario(each, folder);
    return { name, toolchain, hard, tags, holdout, download: Boolean(publishedOf({ fixture })), purpose };
  });
  const lines = scenarios.map(({ name, toolchain, hard, tags, holdout, purpose }) => {
    const marks = [...tags, ...(hard ? ["hard"] : []), ...(holdout ? ["holdout"] : [])].join(" ");
    return `${name.padEnd(27)}${toolchain.padEnd(12)}${marks.padEnd(27)}${holdout ? "" : purpose}`.trimEnd();
  });
  return { json: { scenarios }, text: lines.join("\n") };
}

command("run", "Run scenarios and grade them (the default command)", run)
  .argument("[names...]", "scenarios (default: all that are not held out)")
  .addOption(new Option("--agent <name>", "who reviews").choices(Object.keys(AGENTS)).default("replay"))
  .addOption(
    new Option("--agent-command <line>", "any other agent: prompt on stdin, reply on stdout").conflicts("agent"),
  )
  .option("--model <name>", "the model, for claude and codex (default: their own)")
  .option("--runs <n>", "how often to run each scenario", times, 1)
  .option("--jobs <n>", "how many to run at once", times, 1)
  .option("--offline", "skip the scenarios that download a package")
  .option(...BASELINE)
  .addOption(COMPARE)
  .addOption(TAG)
  .option(...HOLDOUT)
  .option(...KEEP)
  .option(...OUT)
  .option(...FOLDER);

command("prepare", "Make each run's repository, and print its prompts", (names, options) =>
  prepareByHand(chooseScenarios(names, options), options),
)
  .argument("<names...>", "scenarios")
  .addOption(
    new Option("--host <host>", "whose skills folder gets the skill").choices(["claude", "agents"]).default("claude"),
  )
  .option("--skill <folder>", "point the prompts at this copy of the skill, and install none")
  .option(...BASELINE)
  .addOption(COMPARE)
  .option(...OUT)
  .option(...FOLDER);

command("capture", "Record the artefacts after a turn, before the next one begins", captureByHand)
  .argument("<run>", RUN)
  .option("--reply <file>", "the agent's reply (default: the file that prepare named)")
  .option("--tool-calls <n>", "how many tool calls the turn took", amount)
  .option("--seconds <n>", "how long the turn took", amount)
  .option("--tokens <n>", "how many tokens it used", amount)
  .option("--cost-usd <n>", "what it cost", amount);

command("finish", "Capture and grade runs of a comparison, named on standard input", async (out) =>
  finishByHand(out, await readAll(process.stdin), json ? console.error : console.log),
)
  .argument("<folder>", "the folder that prepare --compare filled")
  .addHelpText(
    "after",
    "\nEach line is RUN TOOL-CALLS SECONDS TOKENS [ANSWER], such as: with-skill/save-lanes 6 95 41000",
  );

command("grade", "Grade captured runs, and sum them up", gradeAll)
  .argument("<runs...>", RUN)
  .option(...KEEP);

command("compare", "Grade two sets of runs, and set them side by side", (a, b, { keep }) => compareFolders(a, b, keep))
  .argument("<a>", "a folder of runs, or alone the folder that --compare filled")
  .argument("[b]", "another folder of runs")
  .option(...KEEP);

command("validate", "Show that the scenarios' labels hold, without the skill", (names, options) =>
  validateAll(chooseScenarios(names, options), options.out, json ? console.error : console.log),
)
  .argument("[names...]", "scenarios (default: all that are not held out)")
  .addOption(TAG)
  .option(...HOLDOUT)
  .option(...OUT)
  .option(...FOLDER);

command("mine", "Turn a repository's history into scenarios", (repo, options) => mine(repo, options, console.error))
  .argument("<repo>", "a local git repository, which is only read")
  .requiredOption("--out <folder>", "where the scenarios go, with the journal that a later run resumes from")
  .option("--test-command <line>", "the test command (default: the one that the project declares)")
  .option("--setup <line>", "installs the packages in a fresh checkout")
  .option("--since <date>", "only fixes and unlabelled commits from this day on", day)
  .option("--until <date>", "only those up to this day", day)
  .option("--fixes <ids...>", "trace only these commits")
  .option("--quick", "give up on a fix unless its test passes before the commit that it points to")
  .option("--max <n>", "stop at this many scenarios with a bug", times)
  .option("--minutes <n>", "start no further test after this long", amount)
  .option("--unlabelled <n>", "how many commits to take that no later fix points to", whole, 5)
  .option("--reruns <n>", "how often each side runs again, to tell a flaky test", times, 3)
  .option("--timeout <seconds>", "for one run of a test file", times, 120)
  .option("--holdout", "mark the scenarios as held out");

command("sources", "Measure each source of leads on mined scenarios, with no model", (names, options) =>
  measureSources(chooseScenarios(names, options), options, console.error),
)
  .argument("[names...]", "scenarios (default: all that are not held out)")
  .option("--minutes <n>", "start no further scenario after this long", amount)
  .addOption(TAG)
  .option(...HOLDOUT)
  .option("--out <folder>", "where the records go; the scenarios that it holds are not run again", OUT[2])
  .option(...FOLDER);

command("mutants", "Measure what the mutants gave in finished runs", measureMutants).argument(
  "<folder>",
  "a folder of runs with the skill",
);

command("time-steps", "Make a copy of the skill note how long each step takes", (folder: string) => {
  timeSteps(folder);
  return { json: { timed: folder }, text: `The steps of ${folder} are timed.` };
}).argument("<folder>", "a copy that prepare --skill names");

command("list", "List the scenarios", list).option(...FOLDER);

command("export", "Write evals/evals.json from the scenarios", () => {
  writeFileSync(EVALS_FILE, `${JSON.stringify(skillCreatorEvals(), null, 2)}\n`);
  return { json: { written: EVALS_FILE }, text: `Wrote ${EVALS_FILE}` };
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  else {
    const stop = asStop(error);
    if (json) console.log(JSON.stringify({ error: stop.detail }));
    else console.error(`${stop.message}\n${stop.detail.hint}`);
    process.exitCode = EXIT[stop.kind];
  }
}
