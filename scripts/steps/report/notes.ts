// The report's Degradation notes: all that was skipped or weakened, and the part of the self-check that code can do.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { hash, hashFiles } from "../../base/hash.ts";
import { decode, readBytes } from "../../base/read.ts";
import { isProductFile } from "../../languages/file-roles.ts";
import { fileOf } from "../../model/check.ts";
import type { Leads } from "../../model/lead.ts";
import type { Note } from "../../model/note.ts";
import { noteOn } from "../../model/note.ts";
import type { Baseline, ProbeRecord, Results, Review } from "../../model/review.ts";
import { wordNotes } from "../../render/notes.ts";
import { withdrawals } from "../../store/leads.ts";
import type { VerifiedTest } from "../../store/verified.ts";

export interface Facts {
  review: Review;
  baseline: Baseline | undefined;
  results: Results;
  tests: VerifiedTest[];
  probes: ProbeRecord[];
  leads: Leads;
}

export function notesOf(facts: Facts): string[] {
  const { review, baseline, results, tests, probes, leads } = facts;
  const red: Note[] =
    baseline?.status === "red" ? [{ code: "baseline-red", names: baseline.failures, log: baseline.log }] : [];
  return wordNotes([
    ...red,
    ...tests.filter(({ result }) => result.possibleRace).map(({ name }): Note => ({ code: "possible-race", name })),
    ...(review.requestNotes ?? []),
    ...review.notes,
    ...(baseline?.notes ?? []),
    ...leads.notes,
    ...(leads.related && !leads.suite && baseline && !review.isCheck
      ? [{ code: "suite-not-run", ran: leads.related, baselineMs: baseline.ms } as const]
      : []),
    ...withdrawals(review.folder),
    ...results.notes,
    // A script that was mended and sent again speaks for its earlier versions.
    ...[...new Map(probes.map((each) => [each.file, each])).values()].flatMap(({ file, warnings, notes = [] }) => [
      ...warnings.map((warning): Note => ({ code: "probe-warning", file, warning })),
      ...notes,
    ]),
    ...when(!review.isCheck && leads.found !== "all", "leads-pending"),
    ...when(!results.complete, "mutants-pending"),
    ...(review.isCheck ? [] : shortfalls(facts)),
  ]);
}

const when = (
  applies: unknown,
  code: "leads-pending" | "mutants-pending" | "no-intent" | "no-mutant" | "no-risk-in-diff" | "plan-edited",
): Note[] => (applies ? [{ code }] : []);

function shortfalls({ review, results, tests, probes }: Facts): Note[] {
  const risks = results.intents.flatMap((intent) => intent.risks);
  const isPureDeletion = review.files.every((file) => file.added === 0);
  const changed = review.files.flatMap((file) => [file.path, file.oldPath]);
  const plan = readBytes(join(review.folder, "plan.yaml"));
  const written = tests.filter(({ lead }) => !lead);
  const unlogged = written
    .filter(
      ({ result }) =>
        result.verdict === "catching" && ![result.logs.parent, result.logs.diff].every((log) => log && existsSync(log)),
    )
    .map(({ name }) => name);
  const now = hashFiles(review.repo, Object.keys(review.hashes));
  // A lead is a difference that was seen, and a promise has its fix, so neither needs a mutant.
  const wantsMutant =
    !isPureDeletion &&
    (written.some(({ promise }) => !promise) || tests.length + probes.length === 0) &&
    review.files.some((file) => isProductFile(file.path));
  return [
    ...when(results.intents.length === 0, "no-intent"),
    ...when(wantsMutant && !risks.some((risk) => risk.mutant), "no-mutant"),
    ...when(risks.length > 0 && !risks.some((risk) => changed.includes(risk.location.file)), "no-risk-in-diff"),
    ...when(plan && hash(decode(plan)) !== results.planHash, "plan-edited"),
    ...(unlogged.length > 0 ? [{ code: "log-missing", names: unlogged } as const] : []),
    ...noteOn(
      "edited-since-start",
      Object.keys(now).filter((path) => now[path] !== review.hashes[path]),
    ),
    ...noteOn(
      "tests-in-repository",
      written.map(({ check }) => fileOf(check)).filter((path) => existsSync(join(review.repo, path))),
    ),
  ];
}
