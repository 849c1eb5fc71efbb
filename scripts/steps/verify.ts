// Stages 7 and 8: hands the plan to the worker, and prints a verdict for each test.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { shipped } from "../base/home.ts";
import { masked } from "../base/secrets.ts";
import { Stop } from "../base/stop.ts";
import { clip, count, LONG_OUTPUT_LIMIT, listed, oneLine, stepCommand } from "../base/text.ts";
import type { VerifyInput } from "../jobs/verify.ts";
import { standingLeads } from "../model/lead.ts";
import type { Results, Started } from "../model/review.ts";
import { type TestResult, VERDICTS } from "../model/verdict.ts";
import { renderLeads } from "../render/leads.ts";
import { wordNotes } from "../render/notes.ts";
import { openStarted, withTrees } from "../store/folder.ts";
import { readGiven, readPlanText } from "../store/inputs.ts";
import { loadLeads, takeUnshown } from "../store/leads.ts";
import { load } from "../store/state.ts";
import { deadlineOf } from "../worker/await.ts";
import { ask, awaitLeads } from "./ask.ts";
import { refuseKnownRed, requireBaseline } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

const LIST_ROOM = 6000;
const LATE = "Leads that came late";

interface VerifyOptions extends Waiting {
  mutants: boolean;
  plan?: string;
  early?: boolean;
  json?: boolean;
  serial?: boolean;
  slowTest?: number;
  allowRedBaseline?: boolean;
}

export async function verify(path: string, options: VerifyOptions): Promise<Output> {
  const review = openStarted(path);
  const deadline = deadlineOf(options);
  const { folder } = review;
  if (options.plan) replaceFile(join(folder, "plan.yaml"), readGiven("--plan", options.plan));
  const plan = readPlanText(folder);
  if (options.early) refuseKnownRed(review, options.allowRedBaseline);
  else {
    // The worker checks the plan too. This spares a wait for the baseline.
    const waiting = !load(folder, "baseline") && withTrees(review);
    if (waiting) (await import("../jobs/verify/check-plan.ts")).checkPlan(waiting, plan.text);
    await requireBaseline(review, deadline, options.allowRedBaseline);
    await awaitLeads(review, "all", deadline);
  }

  const { mutants, slowTest, early } = options;
  const input: VerifyInput = { plan, mutants, serial: Boolean(options.serial), slowTest, early };
  const catchesOf = (key: string): Results | undefined => {
    const sofar = early ? load(folder, "results") : undefined;
    return sofar?.job === key && !sofar.complete ? sofar : undefined;
  };
  const run = (): Promise<Results> =>
    ask(folder, "verify", input, deadline, catchesOf).catch((error: unknown) => {
      throw withCatchesSoFar(error, review, plan.hash);
    });
  const [first, { awaitReport, judged, reportText }] = await Promise.all([
    // The job of an earlier `--early` may have left its mutants for another step.
    run().then((found) => (early || found.complete ? found : run())),
    // It loads while the worker starts.
    import("./report.ts"),
  ]);
  refuseKnownRed(review, options.allowRedBaseline);
  // An agent that has judged beforehand has nothing left to do but wait.
  const hasJudged = first.intents.some(({ risks }) => risks.some(({ views }) => views));
  const isReady =
    !options.json &&
    judged(review, "unjudged").length === 0 &&
    (await awaitReport(review, hasJudged ? deadline : undefined));
  // Mutants may have ended meanwhile.
  const results = (isReady && load(folder, "results")) || first;
  const { tests, stages } = masked(results);
  const notes = wordNotes(results.notes);
  const leads = masked(takeUnshown(folder));
  // A test that needs the suite's leftovers ran with them in release 0.1, and callers rely on that exit code.
  const gaveNothing = ({ verdict, needsLeftover }: TestResult): boolean =>
    (verdict === "invalid" && !needsLeftover) || verdict === "inconclusive";
  const hasSuiteFinding = standingLeads(loadLeads(folder).leads).some(({ kind }) => kind === "suite");
  if (tests.length > 0 && tests.every(gaveNothing) && !hasSuiteFinding) {
    throw new Stop("noVerdict", {
      code: "no-evidence",
      message: `No test ran validly on both sides, so there is no evidence either way.\n${[listing(tests), renderLeads(leads, LATE)].join("\n").trim()}`,
      hint: `Mend the tests and run verify again (${shipped("references/troubleshooting.md")} goes by symptom), or report it as it is: ${stepCommand("report", review.folder)}`,
      tests,
      leads,
    });
  }
  const invocations = Object.values(stages).reduce((sum, stage) => sum + stage.calls, 0);
  const tally = VERDICTS.map((verdict) => [verdict, tests.filter((test) => test.verdict === verdict).length] as const)
    .filter(([, n]) => n > 0)
    .map(([verdict, n]) => `${n} ${verdict}`);
  const open = judged(review, "unjudged");
  const head = [
    `${count(tests.length, "test")}${tally.length ? `: ${tally.join(", ")}` : ""} (${count(invocations, "runner call")})`,
    listing(tests),
    renderLeads(leads, LATE),
  ]
    .filter(Boolean)
    .join("\n");
  const report = isReady && open.length === 0 && reportText(review, LONG_OUTPUT_LIMIT - head.length - 700);
  const late =
    leads.length > 0
      ? " It lists the late leads, which need no further call unless one shows a bug that it lacks."
      : "";
  const ending = report
    ? [mend(review, tests), `Nothing is left to judge, so here is the report.${late}\n`, report]
    : [...notes.map((note) => `Note: ${clip(oneLine(note), 400)}`), mend(review, tests), next(review, open)];
  return {
    json: { review: folder, tests, leads, invocations, stages, notes },
    text: [head, ...ending].filter(Boolean).join("\n"),
    limit: report ? LONG_OUTPUT_LIMIT : undefined,
  };
}

function listing(tests: TestResult[]): string {
  const room = Math.floor(LIST_ROOM / Math.max(1, tests.length));
  return tests
    .toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict))
    .map(({ name, verdict, reason, failure, cause, fix }) => {
      const head = `${verdict.padEnd(12)} ${name}${reason ? `: ${oneLine(reason)}` : ""}${cause ? ` (caused at ${cause})` : ""}`;
      const tried = fix && !reason && `fix ${fix.verified ? "verified" : "not verified"}: ${oneLine(fix.reason)}`;
      const lines = [head, failure && `${failure.kind}: ${oneLine(failure.message)}`, tried];
      return clip(lines.filter(Boolean).join("\n    "), room);
    })
    .join("\n");
}

function mend({ folder }: Started, tests: TestResult[]): string {
  if (!tests.some(({ verdict }) => ["invalid", "inconclusive", "flaky"].includes(verdict))) return "";
  return `You may mend tests and verify again. For one test's whole output: ${stepCommand("reproduce", folder)} NAME`;
}

function next({ folder }: Started, unjudged: string[]): string {
  if (unjudged.length === 0) return `Next: ${stepCommand("report", folder)}`;
  return `Next: judge each catch (${listed(unjudged, 15)}), and pass that to ${stepCommand("report", folder, "--judgements", "-")}`;
}

/** Nobody has to wait for mutants to learn of a catch. */
function withCatchesSoFar(error: unknown, { folder }: Started, planHash: string): unknown {
  const sofar = error instanceof Stop && error.kind === "stillRunning" && load(folder, "results");
  if (!sofar || sofar.complete || sofar.planHash !== planHash) return error;
  const { detail } = error as Stop;
  return new Stop("stillRunning", {
    ...detail,
    message: `${detail.message} Only mutants remain; these verdicts stand:\n${listing(masked(sofar.tests))}`,
    hint: `${detail.hint} Or judge the catches and report now.`,
    tests: sofar.tests,
  });
}
