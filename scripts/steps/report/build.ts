// Gathers everything that a review has stored into the report's data.

import { reachOf } from "../../evidence/reach.ts";
import { gate } from "../../model/gate.ts";
import type { Lead } from "../../model/lead.ts";
import { shownLead, standingLeads } from "../../model/lead.ts";
import { REPORT_VERSION, type Report } from "../../model/report-schema.ts";
import type { Cost, Review } from "../../model/review.ts";
import { isEvidence, type TestResult } from "../../model/verdict.ts";
import { loadLeads } from "../../store/leads.ts";
import { load } from "../../store/state.ts";
import { requireResults, verifiedTests } from "../../store/verified.ts";
import { currentHistory } from "../status.ts";
import { answersOf, findingsOf, locate } from "./findings.ts";
import { notesOf } from "./notes.ts";

export function buildReport(review: Review): Report {
  const results = requireResults(review);
  const tests = verifiedTests(review, results);
  const baseline = load(review.folder, "baseline");
  const probes = load(review.folder, "probes") ?? [];
  const history = currentHistory(review);
  const findings = findingsOf(review, tests, history);
  const evidence = tests.some(({ result }) => isEvidence(result));
  const found = loadLeads(review.folder);
  const isFollowed = ({ id, cause, location }: Lead): boolean =>
    tests.some(
      ({ risk, lead, result }) => risk.lead === id || lead?.sameAs === id || (cause && result.cause === location),
    );
  const answers = answersOf(review, tests);
  const leads = standingLeads(found.leads).map((lead) => {
    const views = answers.get(lead.id)?.views;
    return { ...shownLead(lead), ...(views && { judgement: gate(views, []) }), followed: isFollowed(lead) };
  });
  const reached = [
    ...tests.filter(({ result }) => isEvidence(result)).map(({ risk }) => `${risk.location.file}:`),
    ...leads.map(({ location }) => location),
  ];

  const uncovered = results.intents
    .flatMap((intent) => intent.risks)
    .flatMap((risk) => {
      const result = tests.find((test) => test.risk === risk)?.result;
      const reason = result ? whyUncovered(result) : risk.untestable;
      return reason ? [{ risk: risk.risk, reason, location: locate(review, risk.location) }] : [];
    });

  const stages: Record<string, Cost> = { ...(baseline && { baseline: baseline.cost }), ...results.stages };
  if (probes.length > 0) {
    const sum = (field: keyof Cost): number => probes.reduce((total, probe) => total + probe.cost[field], 0);
    stages.probes = { calls: sum("calls"), ms: sum("ms") };
  }
  if (found.cost) stages.leads = found.cost;
  if (history.recheck) stages.recheck = history.recheck;

  return {
    version: REPORT_VERSION,
    review: review.folder,
    target: review.target,
    commit: review.committed ? review.trees.diff.commit : null,
    testCommand: review.declared.command,
    testCommandSource: review.test.source,
    catching: findings
      .flatMap((finding) => finding.catches)
      .filter((each) => each.judgement !== "intended" && !each.promise).length,
    evidence,
    intents: results.intents.map(({ intent, invariants, kind }) => ({ intent, invariants, kind })),
    findings,
    hardening: tests
      .filter((test) => test.result.verdict === "hardening")
      .map(({ name, path, risk }) => ({ name, path, risk: risk.risk, location: locate(review, risk.location) })),
    uncovered,
    leads,
    replayed: found.replayed,
    suiteOnDiff: found.suite ?? "none",
    tests: tests.map(({ result: { name, verdict, reason, failure } }) => ({
      name,
      verdict,
      reason,
      failure: failure && { kind: failure.kind, message: failure.message },
    })),
    probes: probes.map(({ file, inputs, differences }) => ({ file, inputs, differences })),
    ...reachOf(review.files, results.coverage, reached),
    notes: notesOf({ review, baseline, results, tests, probes, leads: found }),
    stages,
  };
}

function whyUncovered({ name, verdict, reason, failure }: TestResult): string | undefined {
  if (!["invalid", "flaky", "inconclusive", "zero-kill"].includes(verdict)) return undefined;
  const old =
    verdict === "invalid" && reason === "fails on the parent"
      ? " too, so either the test is wrong or the fault is older than this diff"
      : "";
  return `test ${name} is ${verdict}: ${reason}${old}${failure ? ` (${failure.message})` : ""}`;
}
