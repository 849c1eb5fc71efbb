// Stages 7 and 8: hands the plan to the worker, and prints a verdict for each test.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { shipped } from "../base/home.ts";
import { masked } from "../base/secrets.ts";
import { Stop } from "../base/stop.ts";
import { clip, count, LONG_OUTPUT_LIMIT, listed, oneLine, stepCommand } from "../base/text.ts";
import { rangesOf, reachOf } from "../evidence/reach.ts";
import type { VerifyInput } from "../jobs/verify.ts";
import { currentLeads } from "../model/lead.ts";
import { plannedTests } from "../model/planned-tests.ts";
import type { Results, Started } from "../model/review.ts";
import { isCatch, type TestResult, VERDICTS } from "../model/verdict.ts";
import { renderLeads } from "../render/leads.ts";
import { wordNotes } from "../render/notes.ts";
import { renderReach } from "../render/reach.ts";
import { renderVerdicts } from "../render/verdicts.ts";
import { openReview, openStarted, withTrees } from "../store/folder.ts";
import { readGiven, readPlanText } from "../store/inputs.ts";
import { loadLeads, takeUnshown, withdrawals } from "../store/leads.ts";
import { load } from "../store/state.ts";
import { deadlineOf } from "../worker/await.ts";
import { jobOf, replaceOthers } from "../worker/job.ts";
import { ask, awaitLeads, awaitProofs, unlessRunning } from "./ask.ts";
import { refuseKnownRed, requireBaseline } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

const LATE = "Leads that came late:";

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

  const input: VerifyInput = {
    plan,
    mutants: options.mutants,
    serial: Boolean(options.serial),
    slowTest: options.slowTest,
  };
  replaceOthers(folder, jobOf("verify", input));
  const [first, { awaitReport, judged, reportText }] = await Promise.all([
    ask(folder, "verify", input, deadline, { until: !options.early ? "done" : options.wait ? "proven" : "answered" }),
    // It loads while the worker starts.
    import("./report.ts"),
  ]);
  refuseKnownRed(review, options.allowRedBaseline);
  // An agent that has judged beforehand has nothing left to do but wait.
  const hasJudged = first.intents.some(({ risks }) => risks.some(({ views }) => views));
  if (hasJudged && !options.json) await unlessRunning(awaitProofs(review, deadline));
  const proven = (): Results | undefined => {
    const stored = load(folder, "results");
    return stored?.planHash === plan.hash ? stored : undefined;
  };
  const unjudged = (): string[] =>
    proven()
      ? judged(review, "unjudged")
      : plannedTests(first.intents, loadLeads(folder).leads).flatMap(({ name, risk }, at) =>
          !risk.views && isCatch(first.tests[at] as TestResult) ? name : [],
        );
  const isReady =
    !options.json &&
    proven() &&
    unjudged().length === 0 &&
    (await awaitReport(review, hasJudged || first.tests.length === 0 ? deadline : undefined));
  // The proof and the mutants may have ended meanwhile.
  const results = (!options.json && proven()) || first;
  const { tests, stages } = masked(results);
  const notes = wordNotes(masked([...results.notes, ...withdrawals(folder)]));
  const leads = masked(takeUnshown(folder));
  // A test that needs the suite's leftovers is told how to mend that, and is no failure of the step.
  const gaveNothing = ({ verdict, needsLeftover }: TestResult): boolean =>
    (verdict === "invalid" && !needsLeftover) || verdict === "inconclusive";
  const hasSuiteFinding = currentLeads(loadLeads(folder).leads).some(({ kind }) => kind === "suite");
  if (
    tests.length > 0 &&
    tests.every(gaveNothing) &&
    !hasSuiteFinding &&
    !load(folder, "probes")?.some(({ inputs }) => inputs > 0)
  ) {
    throw new Stop("noVerdict", {
      code: "no-evidence",
      message: `No test ran validly on both sides, so there is no evidence either way.\n${[renderVerdicts(tests), renderLeads(leads, LATE)].join("\n").trim()}`,
      hint: `Mend the tests and run verify again (${shipped("references/troubleshooting.md")} goes by symptom), or report it as it is: ${stepCommand("report", review.folder)}`,
      tests,
      leads,
    });
  }
  const invocations = Object.values(stages).reduce((sum, stage) => sum + stage.calls, 0);
  const tally = VERDICTS.map((verdict) => [verdict, tests.filter((test) => test.verdict === verdict).length] as const)
    .filter(([, n]) => n > 0)
    .map(([verdict, n]) => `${n} ${verdict}`);
  const open = unjudged();
  const reach = masked(reachOf(openReview(folder), results.coverage));
  const head = [
    `${count(tests.length, "test")}${tally.length ? `: ${tally.join(", ")}` : ""} (${count(invocations, "runner call")})`,
    // The report has the catches in full.
    renderVerdicts(isReady ? tests.filter((test) => !isCatch(test)) : tests),
    renderLeads(leads, LATE),
    renderReach(reach),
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
    json: {
      review: folder,
      tests,
      leads,
      invocations,
      stages,
      notes,
      unreached: rangesOf(reach),
      notMeasured: reach.notMeasured,
    },
    text: [head, ...ending].filter(Boolean).join("\n"),
    limit: report ? LONG_OUTPUT_LIMIT : undefined,
  };
}

function mend({ folder }: Started, tests: TestResult[]): string {
  if (!tests.some(({ verdict }) => ["invalid", "inconclusive", "flaky"].includes(verdict))) return "";
  return `You may mend tests and verify again. For one test's whole output: ${stepCommand("reproduce", folder)} NAME`;
}

function next({ folder }: Started, unjudged: string[]): string {
  if (unjudged.length === 0) return `Next: ${stepCommand("report", folder)}`;
  return `Next: judge each catch (${listed(unjudged, 15)}), and pass that to ${stepCommand("report", folder, "--judgements", "-")}`;
}
