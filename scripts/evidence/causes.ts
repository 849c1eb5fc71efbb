// Finds the causes of differences by running: undoes one part of the diff at a time, and sees which of them go.

import type { Check } from "../model/check.ts";
import type { Place } from "../model/lead.ts";
import type { Failure } from "../model/outcome.ts";
import type { Location } from "../model/plan.ts";
import { runChecks } from "../runs/checks.ts";
import type { JobContext } from "../runs/job-context.ts";
import type { RunOptions } from "../runs/kept.ts";
import { canConfine } from "../runs/surroundings.ts";
import type { Overlay } from "../trees/overlay.ts";
import type { Part } from "../trees/undo.ts";
import { partAt, partsOfDiff, placeOfPart, splitPart, undone } from "../trees/undo.ts";
import { isOneEdit, type LinesRun, likelyPlace, suspicion } from "./likely-place.ts";
import { staysInProcess } from "./stays-in-process.ts";

/** No run starts after this much time, however many parts are left. */
const BUDGET_MS = 8000;
const MAX_RUNS = 40;

export interface Cause extends Place {
  /** Equal for differences that go with the same parts. Absent where no part was found. */
  key?: string;
}

export interface Search<Symptom> {
  symptoms: Symptom[];
  /** Those of the symptoms that are gone with this laid over the diff's tree. Absent where nothing may be undone. */
  goneWith?(overlay: Overlay, symptoms: Symptom[]): Promise<Symptom[]>;
  /** A stack or a message, which may name the file to try first. */
  textOf(symptom: Symptom): string;
  /** The lines that it ran. */
  linesOf?(symptom: Symptom): LinesRun;
  /** The line to try before all others. */
  guessOf?(symptom: Symptom): Location | undefined;
  budgetMs?: number;
}

/** A part to undo, the part that it was split from, and the symptoms that may go with it. */
interface Attempt<Symptom> {
  part: Part;
  within?: Part;
  suspects: Symptom[];
}

export async function findCauses<Symptom>(
  job: JobContext,
  { symptoms, goneWith, textOf, linesOf, guessOf, budgetMs = BUDGET_MS }: Search<Symptom>,
): Promise<Map<Symptom, Cause>> {
  const { review } = job;
  const text = symptoms.slice(0, 50).map(textOf).join("\n");
  const files = partsOfDiff(review.files).sort((one, other) => suspicion(other.file, text) - suspicion(one.file, text));
  const blamed = new Map<Symptom, Part[]>(symptoms.map((symptom) => [symptom, []]));
  const deadline = job.now() + budgetMs;
  let runs = 0;
  const guesses = new Map<string, Attempt<Symptom>>();
  for (const symptom of goneWith ? symptoms : []) {
    const guess = guessOf?.(symptom);
    const part = guess && partAt(review.trees, files, guess);
    if (!part?.span) continue;
    const known = guesses.get(placeOfPart(part));
    guesses.set(placeOfPart(part), { part, suspects: [...(known?.suspects ?? []), symptom] });
  }
  const queue = [...guesses.values(), ...files.map((part): Attempt<Symptom> => ({ part, suspects: symptoms }))];
  for (let next = queue.shift(); next && symptoms.length > 0; next = queue.shift()) {
    const { part, within } = next;
    const suspects = next.suspects.filter((symptom) => within || blamed.get(symptom)?.length === 0);
    if (suspects.length === 0) continue;
    // Undoing the only changed file is the parent, which has none of them.
    const isAll = !part.span && files.length === 1;
    if (!isAll && (!goneWith || ++runs > MAX_RUNS || job.now() > deadline)) break;
    const gone = isAll || !goneWith ? suspects : await goneWith(undone(review.trees, part), suspects);
    for (const symptom of gone)
      blamed.set(symptom, [...(blamed.get(symptom) ?? []).filter((each) => each !== within), part]);
    // Files first, so that even a short budget gives each difference its file.
    if (gone.length > 0)
      queue.push(...splitPart(review.trees, part).map((each) => ({ part: each, within: part, suspects: gone })));
  }
  return new Map(
    [...blamed].map(([symptom, parts]): [Symptom, Cause] => {
      // That the whole diff is to blame tells nothing, unless it is too small to hold two causes.
      const isExact = (part: Part): boolean =>
        Boolean(part.span) ||
        ((files.length > 1 || isOneEdit(part.file)) && splitPart(review.trees, part).length === 0);
      const exact = parts.filter(isExact);
      // Undoing an import or a new helper mends nothing that was not also mended by undoing its use, which comes later.
      const best = exact.findLast(({ file }) => file === exact[0]?.file);
      if (best)
        return [symptom, { location: placeOfPart(best), locatedBy: "undoing", key: exact.map(placeOfPart).join(" ") }];
      const among = parts.length > 0 ? parts.map(({ file }) => file) : review.files;
      return [symptom, likelyPlace(among, textOf(symptom), linesOf?.(symptom))];
    }),
  );
}

/**
 * A half-undone diff is code that nobody wrote. It runs only where it is known to stay inside its process, or where a
 * sandbox keeps it there. Gives the options for that, or nothing.
 */
export async function optionsForUndoing(job: JobContext, checks: Check[]): Promise<RunOptions | undefined> {
  if (checks.length === 0) return undefined;
  if (await staysInProcess(job.review, checks)) return {};
  return canConfine(job.review) ? { offline: true } : undefined;
}

/** The causes of checks that fail on the diff. */
export async function causesOfChecks(
  job: JobContext,
  failing: [Check, Failure, guess?: Location][],
  options: RunOptions = {},
  budgetMs?: number,
): Promise<Map<Check, Cause>> {
  const checksOf = (some: typeof failing): Check[] => some.map(([check]) => check);
  const confined = await optionsForUndoing(job, checksOf(failing));
  const goneWith = async (overlay: Overlay, suspects: typeof failing): Promise<typeof failing> => {
    const ran = await runChecks(job, job.review.trees.diff, checksOf(suspects), { ...options, ...confined, overlay });
    return suspects.filter(([check]) => ran.get(check)?.outcome.status === "passed");
  };
  const causes = await findCauses(job, {
    symptoms: failing,
    budgetMs,
    textOf: ([, { message, detail }]) => `${message}\n${detail}`,
    guessOf: ([, , guess]) => guess,
    goneWith: confined && goneWith,
  });
  return new Map([...causes].map(([[check], cause]) => [check, cause]));
}
