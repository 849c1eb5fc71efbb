// Checks all of plan.yaml against both trees, before anything runs.

import { join } from "node:path";
import { shipped } from "../../base/home.ts";
import { countLines } from "../../base/read.ts";
import { SIDES, type Side } from "../../model/change.ts";
import { type Intent, type Location, locationSchema, mutantSchema, planSchema, testFields } from "../../model/plan.ts";
import type { Review } from "../../model/review.ts";
import { type Path, YamlInput } from "../../model/yaml-input.ts";
import { mutate } from "../../trees/mutant.ts";
import { newFileProblem, pathProblem } from "../../trees/paths.ts";

type Trees = Record<Side, string>;
type Fields = Record<string, unknown>;

const MAX_INTENTS = 5;
const MAX_RISKS = 3;
/** Past this, the caps have already refused the plan. */
const MAX_CHECKED = 20;

/** The trees must be at rest: no test or mutant may lie on them. */
export function checkPlan(review: Review, text: string): Intent[] {
  const hint = `Nothing was run. Mend the plan and run verify again. The format is in ${shipped("references/plan.md")}.`;
  const input = new YamlInput("plan.yaml", text, hint);
  const plan = input.check(planSchema);
  const trees = { parent: review.trees.parent.path, diff: review.trees.diff.path };
  const taken = new Set<string>();
  // From the raw value, so that a malformed field does not hide the problems of those beside it.
  const intents = listAt(input.value, "intents");
  if (intents.length > MAX_INTENTS) input.problem(["intents"], `at most ${MAX_INTENTS} intents; merge or drop some`);
  for (const [i, intent] of intents.entries()) {
    const risks = listAt(intent, "risks");
    if (risks.length > MAX_RISKS)
      input.problem(["intents", i, "risks"], `at most ${MAX_RISKS} risks an intent; keep the likeliest`);
    for (const [r, risk] of risks.entries()) {
      checkRisk(input, ["intents", i, "risks", r], fieldsOf(risk), trees, taken);
    }
  }
  input.finish();
  return plan?.intents ?? [];
}

const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value !== null ? (value as Fields) : {});

function listAt(value: unknown, key: string): unknown[] {
  const list = fieldsOf(value)[key];
  return Array.isArray(list) ? list.slice(0, MAX_CHECKED) : [];
}

function checkRisk(input: YamlInput, at: Path, risk: Fields, trees: Trees, taken: Set<string>): void {
  const note = (path: Path, message: string | undefined): void => {
    if (message) input.problem([...at, ...path], message);
  };
  const isGiven = (value: unknown): boolean => Boolean(value) && value !== "null" && value !== "~";
  if (isGiven(risk.test) === isGiven(risk.untestable))
    note([], "each risk needs either `test` or `untestable` (with the reason)");

  const location = locationSchema.safeParse(risk.location).data;
  if (location) note(["location"], locationProblem(trees, location));

  const edits = mutantSchema.safeParse(risk.mutant).data;
  const { problems = [] } = edits ? mutate(trees.diff, edits) : {};
  // Code that the diff deleted can only be mutated on the parent.
  const fitsParent =
    edits &&
    problems.length > 0 &&
    !problems.some((each) => each.ambiguous) &&
    mutate(trees.parent, edits).problems.length === 0;
  if (!fitsParent) for (const { index, field, message } of problems) note(["mutant", index, field], message);

  for (const field of ["name", "path"] as const) {
    const value = testFields[field].safeParse(fieldsOf(risk.test)[field]).data;
    if (value === undefined) continue;
    // Some file systems do not tell letter case apart.
    const key = `${field} ${field === "path" ? value.toLowerCase() : value}`;
    if (taken.has(key)) note(["test", field], `${value} is used twice; each test needs its own`);
    taken.add(key);
    if (field === "path")
      note(["test", field], newFileProblem(trees.diff, value) ?? newFileProblem(trees.parent, value));
  }
}

function locationProblem(trees: Trees, { file, line }: Location): string | undefined {
  const unsafe = pathProblem(trees.diff, file) ?? pathProblem(trees.parent, file);
  if (unsafe) return unsafe;
  const lengths = SIDES.flatMap((side) => countLines(join(trees[side], file)) ?? []);
  if (lengths.length === 0) return `${file} is a file on neither side; give its path from the repository's root`;
  const most = Math.max(...lengths);
  return line >= 1 && line <= most ? undefined : `${file} has no line ${line}; its lines are 1 to ${most}`;
}
