// Finds the causes of differences by running: undoes one part of the diff at a time, and sees which of them go.

import { countsAsSource } from "../languages/file-roles.ts";
import type { Check } from "../model/check.ts";
import type { Failure } from "../model/outcome.ts";
import type { Location } from "../model/plan.ts";
import type { Review, ReviewedFile } from "../model/review.ts";
import type { CallOptions } from "../runs/call.ts";
import { runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { Overlay } from "../trees/overlay.ts";
import type { Part } from "../trees/undo.ts";
import { partAt, partsOfDiff, placeOfPart, splitPart, undone } from "../trees/undo.ts";

/** No run starts after this much time, however many parts are left. */
const BUDGET_MS = 8000;
const MAX_RUNS = 40;
const ONE_EDIT_LINES = 3;

export interface Cause {
  /** As file:line. */
  location: string;
  /** Equal for differences that go with the same parts. Absent where no part was found. */
  key?: string;
}

export interface Search<Symptom> {
  symptoms: Symptom[];
  /** Those of the symptoms that are gone with this laid over the diff's tree. */
  goneWith(overlay: Overlay, symptoms: Symptom[]): Promise<Symptom[]>;
  /** A stack or a message, which may name the file to try first. */
  textOf(symptom: Symptom): string;
  /** The line to try before all others. */
  guessOf?(symptom: Symptom): Location | undefined;
  budgetMs?: number;
}

/** A part to undo, the part that it was split from, and the symptoms that may go with it. */
interface Trial<Symptom> {
  part: Part;
  within?: Part;
  suspects: Symptom[];
}

export async function findCauses<Symptom>(
  job: JobContext,
  { symptoms, goneWith, textOf, guessOf, budgetMs = BUDGET_MS }: Search<Symptom>,
): Promise<Map<Symptom, Cause>> {
  const { review } = job;
  const text = symptoms.slice(0, 50).map(textOf).join("\n");
  const files = partsOfDiff(review.files).sort((one, other) => suspicion(other, text) - suspicion(one, text));
  const blamed = new Map<Symptom, Part[]>(symptoms.map((symptom) => [symptom, []]));
  const deadline = job.now() + budgetMs;
  let runs = 0;
  const guesses = new Map<string, Trial<Symptom>>();
  for (const symptom of symptoms) {
    const guess = guessOf?.(symptom);
    const part = guess && partAt(review.trees, files, guess);
    if (!part?.span) continue;
    const known = guesses.get(placeOfPart(part));
    guesses.set(placeOfPart(part), { part, suspects: [...(known?.suspects ?? []), symptom] });
  }
  const queue = [...guesses.values(), ...files.map((part): Trial<Symptom> => ({ part, suspects: symptoms }))];
  for (let next = queue.shift(); next && symptoms.length > 0; next = queue.shift()) {
    const { part, within } = next;
    const suspects = next.suspects.filter((symptom) => within || blamed.get(symptom)?.length === 0);
    if (suspects.length === 0) continue;
    // Undoing the only changed file is the parent, which has none of them.
    const isAll = !part.span && files.length === 1;
    if (!isAll && (++runs > MAX_RUNS || job.now() > deadline)) break;
    const gone = isAll ? suspects : await goneWith(undone(review.trees, part), suspects);
    for (const symptom of gone)
      blamed.set(symptom, [...(blamed.get(symptom) ?? []).filter((each) => each !== within), part]);
    // Files first, so that even a short budget gives each difference its file.
    if (gone.length > 0)
      queue.push(...splitPart(review.trees, part).map((each) => ({ part: each, within: part, suspects: gone })));
  }
  // That the whole diff is to blame tells nothing, unless it is too small to hold two causes.
  const canTell = files.length > 1 || files.every(({ file }) => Math.max(file.added, file.removed) <= ONE_EDIT_LINES);
  return new Map(
    [...blamed].map(([symptom, parts]) => {
      const exact = parts.filter((part) => part.span || (canTell && splitPart(review.trees, part).length === 0));
      // Undoing an import or a new helper mends nothing that was not also mended by undoing its use, which comes later.
      const [best = parts[0]] = exact.filter(({ file }) => file === exact[0]?.file).slice(-1);
      const location = best ? placeOfPart(best) : likelyPlace(review, textOf(symptom));
      return [symptom, { location, key: exact.map(placeOfPart).join(" ") || undefined }];
    }),
  );
}

function suspicion({ file }: Part, text: string): number {
  return Number(text.includes(file.path)) * 2 + Number(countsAsSource(file) && file.status === "modified");
}

/** Where to look first, before anything has been undone. */
export function likelyPlace({ files }: Review, text: string): string {
  const [best = { file: files[0] as ReviewedFile }] = partsOfDiff(files).sort(
    (one, other) => suspicion(other, text) - suspicion(one, text),
  );
  return placeOfPart(best);
}

/** The causes of checks that fail on the diff, by their names. */
export async function causesOfChecks(
  job: JobContext,
  failing: [Check, Failure, guess?: Location][],
  options: CallOptions = {},
  budgetMs?: number,
): Promise<Map<string, Cause>> {
  const causes = await findCauses(job, {
    symptoms: failing,
    budgetMs,
    textOf: ([, { message, detail }]) => `${message}\n${detail}`,
    guessOf: ([, , guess]) => guess,
    async goneWith(overlay, suspects) {
      const ran = await runChecks(
        job,
        job.review.trees.diff,
        suspects.map(([check]) => check),
        { ...options, overlay },
      );
      return suspects.filter(([{ name }]) => ran.get(name)?.outcome.status === "passed");
    },
  });
  return new Map([...causes].map(([[{ name }], cause]) => [name, cause]));
}
