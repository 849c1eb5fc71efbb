// Gathers everything that a review has stored into the report's data.

import { reachOf, reportedReach } from "../../evidence/reach.ts";
import { fileOf } from "../../model/check.ts";
import { gate } from "../../model/gate.ts";
import type { Lead } from "../../model/lead.ts";
import { currentLeads, shownLead } from "../../model/lead.ts";
import { REPORT_VERSION, type Report } from "../../model/report-schema.ts";
import type { Cost, Review } from "../../model/review.ts";
import { isEvidence, type TestResult } from "../../model/verdict.ts";
import { loadLeads } from "../../store/leads.ts";
import { load } from "../../store/state.ts";
import { requireResults, verifiedTests } from "../../store/verified.ts";
import { currentHistory } from "../status.ts";
import { answerFor, currentSuite } from "./answer.ts";
import { answersOf, findingsOf, locate } from "./findings.ts";
import { notesOf } from "./notes.ts";

export function buildReport(review: Review): Report {
  const results = requireResults(review);
  const tests = verifiedTests(review, results);
  const baseline = load(review.folder, "baseline");
  const probes = load(review.folder, "probes") ?? [];
  const history = currentHistory(review);
  const findings = findingsOf(review, tests, history);
  const found = loadLeads(review.folder);
  const caught = findings.flatMap(({ catches }) => catches);
  // One line can make both a change that was meant and one that was not, so only a catch that is open speaks for its cause.
  const isFollowed = ({ id, cause, location }: Lead): boolean =>
    tests.some(({ name, risk, lead, result }) => {
      const own = caught.find((each) => each.name === name);
      const isCited = lead ? [lead.id, lead.sameAs].includes(id) : risk.lead?.includes(id);
      return own && (isCited || (cause && result.cause === location && own.judgement !== "intended"));
    });
  const answers = answersOf(review, tests);
  const leads = currentLeads(found.leads.filter(({ result }) => result || review.isCheck || found.found === "all")).map(
    (lead) => {
      const views = (answers.get(lead.id) ?? lead.answer ?? tests.find((test) => test.lead?.id === lead.id)?.risk)
        ?.views;
      return { ...shownLead(lead), judgement: views && gate(views, []), followed: isFollowed(lead) };
    },
  );
  const probed = probes.map(({ file, inputs, differences }) => ({ file, inputs, differences }));
  const answer = answerFor(review, tests, history, { findings, leads, probes: probed });
  const suite = currentSuite(review, history);
  const reached = [
    ...tests.filter(({ result }) => isEvidence(result)).map(({ risk }) => `${risk.location.file}:`),
    ...leads.map(({ location }) => location),
  ];

  const uncovered = results.intents
    .flatMap((intent) => intent.risks)
    .flatMap((risk) => {
      const own = tests.filter((test) => test.risk === risk).map(({ result }) => whyUncovered(result));
      const reason = own.length > 0 ? own.every(Boolean) && own[0] : risk.untestable;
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
    evidence: !answer.reasons.some(({ code }) => code === "no-evidence"),
    answer,
    rechecked: Boolean(history.workingTree),
    suite: {
      parent: baseline && { status: baseline.status === "green" ? "green" : "red", passed: baseline.passed },
      diff: suite && { status: suite.status, passed: suite.passed },
      countsPackages: baseline?.countsPackages,
    },
    intents: results.intents.map(({ intent, invariants, kind }) => ({ intent, invariants, kind })),
    findings,
    hardening: tests
      .filter((test) => test.result.verdict === "hardening")
      .map(({ name, check, risk }) => ({
        name,
        path: fileOf(check),
        risk: risk.risk,
        location: locate(review, risk.location),
      })),
    uncovered,
    leads,
    replayed: found.replayed,
    relatedTests: found.related ?? [],
    suiteOnDiff: found.suite ? "whole" : found.related ? "related" : "none",
    tests: tests.map(({ result: { name, verdict, reason, failure } }) => ({
      name,
      verdict,
      reason,
      failure: failure && { kind: failure.kind, message: failure.message },
    })),
    probes: probed,
    ...reportedReach(reachOf(review, results.coverage), reached),
    notes: notesOf({ review, baseline, results, tests, probes, leads: found }),
    stages,
  };
}

function whyUncovered({ name, verdict, reason, failure, isOld }: TestResult): string | undefined {
  if (!["invalid", "flaky", "inconclusive", "zero-kill"].includes(verdict)) return undefined;
  if (isOld)
    return `test ${name} fails in the same way on the parent, so the fault is older than this diff (${failure?.message})`;
  const old =
    verdict === "invalid" && reason === "fails on the parent"
      ? " too, so either the test is wrong or the fault is older than this diff"
      : "";
  return `test ${name} is ${verdict}: ${reason}${old}${failure ? ` (${failure.message})` : ""}`;
}
