// The report's Degradation notes: all that was skipped or weakened, and the part of the self-check that code can do.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { hash, hashFiles } from "../../base/hash.ts";
import { decode, readBytes } from "../../base/read.ts";
import { count } from "../../base/text.ts";
import { isProductFile } from "../../languages/file-roles.ts";
import type { Baseline, ProbeRecord, Results, Review } from "../../model/review.ts";
import type { VerifiedTest } from "../../store/verified.ts";

export interface Facts {
  review: Review;
  baseline: Baseline | undefined;
  results: Results;
  tests: VerifiedTest[];
  probes: ProbeRecord[];
}

const MAX_LISTED = 10;

const listed = (items: string[]): string =>
  items.slice(0, MAX_LISTED).join("; ") + (items.length > MAX_LISTED ? `; and ${items.length - MAX_LISTED} more` : "");

export function notesOf(facts: Facts): string[] {
  const { review, baseline, results, tests, probes } = facts;
  const notes = [
    ...tests
      .filter(({ result }) => result.possibleRace)
      .map(({ name }) => `${name} is steady on the parent and flips only on the diff. It may be a new race.`),
    ...(review.requestNotes ?? []),
    ...review.notes,
    ...(baseline?.notes ?? []),
    ...results.notes,
    ...probes.flatMap((probe) => probe.warnings.map((warning) => `Probe ${probe.file}: ${warning}`)),
  ];
  if (baseline?.status === "red") {
    notes.unshift(
      `The parent's baseline is red, and the review went on under --allow-red-baseline. Failing there: ${listed(baseline.failures) || `see ${baseline.log}`}.`,
    );
  }
  if (!results.complete) notes.push("The mutants have not finished; run verify again to complete them.");
  return [...new Set([...notes, ...shortfalls(facts).map((shortfall) => `Self-check: ${shortfall}`)])];
}

function shortfalls({ review, results, tests }: Facts): string[] {
  const found: string[] = [];
  const risks = results.intents.flatMap((intent) => intent.risks);
  const isPureDeletion = review.files.every((file) => file.added === 0);
  if (results.intents.length === 0) found.push("the plan states no intent.");
  if (!isPureDeletion && !risks.some((risk) => risk.mutant) && review.files.some((file) => isProductFile(file.path))) {
    found.push("the plan has no mutant, although the diff is not a pure deletion.");
  }
  const changed = review.files.flatMap((file) => [file.path, file.oldPath]);
  if (risks.length > 0 && !risks.some((risk) => changed.includes(risk.location.file)))
    found.push("no risk is located in a changed file.");

  const plan = readBytes(join(review.folder, "plan.yaml"));
  if (plan && hash(decode(plan)) !== results.planHash)
    found.push("plan.yaml was edited after verify, and this report shows the earlier plan.");
  const unlogged = tests.filter(
    ({ result }) =>
      result.verdict === "catching" && ![result.logs.parent, result.logs.diff].every((log) => log && existsSync(log)),
  );
  if (unlogged.length > 0) found.push(`a run's log is missing for ${listed(unlogged.map((test) => test.name))}.`);

  const now = hashFiles(review.repo, Object.keys(review.hashes));
  const edited = Object.keys(now).filter((path) => now[path] !== review.hashes[path]);
  if (edited.length > 0)
    found.push(
      `${count(edited.length, "reviewed file")} changed in the working tree after start (${listed(edited)}); the verdicts are about the diff as it was.`,
    );
  const present = tests.filter((test) => existsSync(join(review.repo, test.path)));
  if (present.length > 0)
    found.push(
      `these test paths now exist in the repository, as they should only after save: ${listed(present.map((test) => test.path))}.`,
    );
  return found;
}
