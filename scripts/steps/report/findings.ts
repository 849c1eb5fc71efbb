// Turns the verified catches and the agent's judgements into ranked findings.

import { countLines } from "../../base/read.ts";
import { clip, stepCommand } from "../../base/text.ts";
import { placeOfCase } from "../../evidence/case-place.ts";
import { contentOf, fileOf, sourceOfCase } from "../../model/check.ts";
import { ABSENT } from "../../model/difference.ts";
import { valuesIn } from "../../model/failure-values.ts";
import { gate, missingViews } from "../../model/gate.ts";
import { type History, STATES } from "../../model/history.ts";
import type { Lead } from "../../model/lead.ts";
import type { Failure } from "../../model/outcome.ts";
import { type Judged, type Location, parseLocation } from "../../model/plan.ts";
import { type Promised, UNIVERSAL } from "../../model/promise.ts";
import { groupAndRank } from "../../model/rank.ts";
import type { Caught, Finding, ReportLocation } from "../../model/report-schema.ts";
import type { Review } from "../../model/review.ts";
import { signalsOf } from "../../model/signals.ts";
import { isCatch } from "../../model/verdict.ts";
import { readJudgements } from "../../store/judgements.ts";
import { loadLeads } from "../../store/leads.ts";
import type { VerifiedTest } from "../../store/verified.ts";
import { asBuilt } from "../../trees/reset.ts";
import { fixOf } from "./fix.ts";

/** The entries of judgements.yaml, which may be for a test or for a lead. */
export function answersOf({ folder }: Review, tests: VerifiedTest[]): Map<string, Judged> {
  return readJudgements(folder, [
    ...new Set([...tests.map(({ name }) => name), ...loadLeads(folder).leads.map(({ id }) => id)]),
  ]);
}

export function findingsOf(review: Review, tests: VerifiedTest[], history: History): Finding[] {
  const entries = answersOf(review, tests);

  const earlier = loadLeads(review.folder).leads.filter(({ answer }) => answer);
  const catches = tests
    .filter((test) => isCatch(test.result))
    .map((test) => {
      // A red test of the project needs no judgement of its own where the plan calls its cause a bug.
      const twin = tests.find(
        ({ risk, result }) =>
          !test.intent && result.cause && result.cause === test.result.cause && gate(risk.views ?? {}, []) === "bug",
      );
      const { change, cause = twin?.risk.cause ?? test.result.cause, question, views = twin?.risk.views } = test.risk;
      // An answered question is not asked twice: that of the same check, with the same values.
      const before = earlier.find(({ check }) => contentOf(check) === contentOf(test.check))?.answer;
      const given = [before, { change, cause, question, views }, entries.get(test.name)].flatMap((each) =>
        Object.entries(each ?? {}),
      );
      return caughtBy(review, test, Object.fromEntries(given.filter(([, value]) => value !== undefined)), history);
    });
  const findings = groupAndRank(catches).map(({ lead, members, rank }) => ({
    ...lead,
    state: STATES.find((state) => members.some((member) => member.state === state)) ?? lead.state,
    fix: members.find(({ fix }) => fix?.verified)?.fix ?? lead.fix,
    rank,
    tests: members.map((member) => member.name),
    catches: members,
  }));
  return findings.sort((one, other) => Number(one.state === "fixed") - Number(other.state === "fixed"));
}

function caughtBy(review: Review, test: VerifiedTest, entry: Judged, history: History): Caught {
  const { name, check, risk, intent = { intent: "" }, intentRef, result, lead, should } = test;
  const failure = { ...(result.failure as Failure), ...(should && lead && { message: givenOnDiff(lead) }) };
  const promised = should ? { quote: should, source: "reviewer" } : test.promise;
  const { quote = "", source = "universal", universal }: Partial<Promised> = promised ?? {};
  const promise = promised && { quote: universal ? UNIVERSAL[universal] : quote, source };
  // Every sign of a bug is a difference from the parent, where new code has not run.
  const signals = signalsOf({ failure, check, intent }).filter(({ points }) => !promise || points === "noise");
  const views = entry.views ?? {};
  const judgement = gate(views, signals);
  const saved = should ? undefined : (lead?.test ?? placeOfCase(review, lead));
  return {
    name,
    path: saved?.path ?? fileOf(check),
    needsTest: ("script" in check && !saved) || undefined,
    risk: risk.risk,
    intentRef,
    lead: lead?.kind,
    severity: risk.severity,
    ...placeOf(review, test),
    isOld: result.isOld || undefined,
    citedWith: lead && risk.lead?.[1] && risk.lead[0],
    failure: { kind: failure.kind, message: failure.message },
    case: lead?.kind === "probe" ? sourceOfCase(check) : undefined,
    promise,
    fix: should ? undefined : fixOf(review, test),
    mutantKilled: result.mutant,
    mutantNote: result.mutantNote,
    change: entry.change,
    cause: entry.cause,
    views,
    missingViews: missingViews(views),
    signals,
    judgement,
    question:
      judgement === "question" ? questionFor(entry, risk.risk, evidenceOf(failure, lead, promise?.quote)) : undefined,
    state: history.catches.find((each) => each.name === name)?.state ?? "confirmed",
    reproduce: stepCommand("reproduce", review.folder, name),
    logs: result.logs,
  };
}

/** Without the parent's side, which is no model for new code. */
function givenOnDiff({ diff, fields = [], check }: Lead): string {
  const own = fields.filter((each) => each.diff !== ABSENT).map((each) => `${each.path}: ${each.diff}`);
  return `${clip(own.join("; ") || diff, 800)}${"label" in check ? ` (${clip(check.label, 300)})` : ""}`;
}

function placeOf(
  review: Review,
  { risk, lead, result }: VerifiedTest,
): Pick<Caught, "location" | "locatedBy" | "fileOnly"> {
  if (lead && risk.isPlacedByLead)
    return {
      location: locate(review, parseLocation(lead.location)),
      locatedBy: lead.locatedBy,
      fileOnly: lead.fileOnly,
    };
  const { file, line } = risk.location;
  return {
    location: locate(review, risk.location),
    locatedBy: result.cause === `${file}:${line}` ? "undoing" : "plan",
  };
}

function evidenceOf({ message }: Failure, lead?: Lead, promised?: string): string {
  if (promised) return `the promise is “${promised}”, and the test fails with ${message}`;
  const [field] = lead?.fields ?? [];
  if (field?.path) return `${field.path} was ${clip(field.parent, 300)} and is now ${clip(field.diff, 300)}`;
  // A bare `a != b` does not say which of the two was expected.
  const values = /expected|want/i.test(message) ? valuesIn(message) : undefined;
  if (!values) return `it now fails with ${message}`;
  const [before, now] = [values.expected, values.actual].map((each) =>
    clip(each, 300).replace(/^throws /, "the error "),
  );
  return `the result was ${before} and is now ${now}`;
}

/** It states the behaviour, so that the author need not read the test. */
function questionFor({ change, question }: Judged, risk: string, seen: string): string {
  const sentence = (text: string): string => text.replace(/[.\s]*$/, ".");
  return `${sentence(change ?? `${sentence(risk)} Here ${seen}`)} ${question ?? "Is that intended?"}`;
}

export function locate({ trees }: Review, { file, line }: Location): ReportLocation {
  const lines = countLines(asBuilt(trees.diff, file)) ?? 0;
  return { file, line, side: line <= lines ? "diff" : "parent" };
}
