// Checks all of plan.yaml against both trees, before anything runs.

import { shipped } from "../../base/home.ts";
import { countLines } from "../../base/read.ts";
import { holdsTests } from "../../languages/file-roles.ts";
import { SIDES } from "../../model/change.ts";
import type { Lead } from "../../model/lead.ts";
import { currentLeads } from "../../model/lead.ts";
import {
  editsSchema,
  type Intent,
  type Location,
  leadsSchema,
  locationSchema,
  planSchema,
  testFields,
} from "../../model/plan.ts";
import { promiseSchema } from "../../model/promise.ts";
import type { Review } from "../../model/review.ts";
import { type Path, YamlInput } from "../../model/yaml-input.ts";
import { loadLeads } from "../../store/leads.ts";
import { mutate } from "../../trees/mutant.ts";
import { newFileProblem, pathProblem } from "../../trees/paths.ts";
import { asBuilt } from "../../trees/reset.ts";
import { quoteProblem } from "./check-promise.ts";

type Trees = Review["trees"];
type Fields = Record<string, unknown>;

const MAX_INTENTS = 5;
const MAX_RISKS = 3;
/** Past this, the caps have already refused the plan. */
const MAX_CHECKED = 20;

export function checkPlan(review: Review, text: string): Intent[] {
  const hint = `Nothing was run. Mend the plan and run verify again. The format is in ${shipped("references/plan.md")}.`;
  const input = new YamlInput("plan.yaml", text, hint);
  const { leads } = loadLeads(review.folder);
  const given = listAt(input.value, "intents").flatMap((intent) => listAt(intent, "risks").map(fieldsOf));
  const isPlacedByLead = given.map(({ location }) => location === undefined);
  for (const risk of given) {
    if (isGiven(risk.lead)) risk.lead = withIds(risk.lead, leads);
    const lead = leads.find(({ id }) => id === leadsSchema.safeParse(risk.lead).data?.[0]);
    if (lead) Object.assign(risk, { risk: lead.summary, location: lead.location, severity: "medium", ...risk });
  }
  const plan = input.check(planSchema);
  for (const [at, risk] of (plan?.intents ?? []).flatMap(({ risks }) => risks).entries())
    if (isPlacedByLead[at]) Object.assign(risk, { isPlacedByLead: true });
  const taken = new Set<string>();
  // From the raw value, so that a malformed field does not hide the problems of those beside it.
  const intents = listAt(input.value, "intents");
  if (intents.length > MAX_INTENTS) input.problem(["intents"], `at most ${MAX_INTENTS} intents; merge or drop some`);
  for (const [i, intent] of intents.entries()) {
    const risks = listAt(intent, "risks");
    if (risks.length > MAX_RISKS)
      input.problem(["intents", i, "risks"], `at most ${MAX_RISKS} risks an intent; keep the likeliest`);
    for (const [r, risk] of risks.entries()) {
      checkRisk(input, ["intents", i, "risks", r], fieldsOf(risk), review, taken, leads);
    }
  }
  input.finish();
  return plan?.intents ?? [];
}

/** A case may be cited by its label, which is known before its script has run. Of several, the newest counts. */
function withIds(cited: unknown, leads: Lead[]): unknown {
  const idOf = (name: unknown): string | undefined =>
    leads.find(({ id }) => id === name)?.id ??
    leads.findLast(({ kind, check }) => kind === "probe" && check.kind === "case" && check.label.trim() === name)?.id;
  return idOf(cited) ?? leadsSchema.safeParse(cited).data?.map((name) => idOf(name) ?? name) ?? cited;
}

const isGiven = (value: unknown): boolean => Boolean(value) && value !== "null" && value !== "~";

const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value !== null ? (value as Fields) : {});

function listAt(value: unknown, key: string): unknown[] {
  const list = fieldsOf(value)[key];
  return Array.isArray(list) ? list.slice(0, MAX_CHECKED) : [];
}

function checkRisk(input: YamlInput, at: Path, risk: Fields, review: Review, taken: Set<string>, leads: Lead[]): void {
  const { trees } = review;
  const note = (path: Path, message: string | undefined): void => {
    if (message) input.problem([...at, ...path], message);
  };
  if ([risk.test, risk.lead].some(isGiven) === isGiven(risk.untestable))
    note([], "each risk needs either `test` or `untestable` (with the reason), or else `lead` (with its id)");
  for (const id of (isGiven(risk.lead) && leadsSchema.safeParse(risk.lead).data) || []) {
    const known =
      currentLeads(leads)
        .map((lead) => lead.id)
        .join(", ") || "none";
    if (!leads.some((lead) => lead.id === id))
      note(["lead"], `there is no lead ${id}, and no case of that label differs; this review has: ${known}`);
    else if (!isGiven(risk.test) && taken.has(`name ${id}`))
      note(["lead"], `${id} is used twice; each lead belongs to one risk`);
    if (!isGiven(risk.test)) taken.add(`name ${id}`);
  }

  const location = locationSchema.safeParse(risk.location).data;
  if (location) note(["location"], locationProblem(trees, location));

  const edits = editsSchema.safeParse(risk.mutant).data;
  const { problems = [] } = edits ? mutate(trees.diff, edits) : {};
  // Code that the diff deleted can only be mutated on the parent.
  const fitsParent =
    edits &&
    problems.length > 0 &&
    !problems.some((each) => each.ambiguous) &&
    mutate(trees.parent, edits).problems.length === 0;
  if (!fitsParent) for (const { index, field, message } of problems) note(["mutant", index, field], message);

  const fix = editsSchema.safeParse(risk.fix).data ?? [];
  const fixed = mutate(trees.diff, fix);
  for (const { index, field, message } of fixed.problems) note(["fix", index, field], message);
  for (const [index, { file }] of fix.entries())
    if (holdsTests(file) && file !== location?.file)
      note(["fix", index, "file"], `${file} holds tests, which have to stay green as they are; mend the code`);
  const promise = promiseSchema.safeParse(risk.promise).data;
  if (promise) note(["promise", "quote"], quoteProblem(review, promise, fixed.overlay));
  if (promise && isGiven(risk.lead) && !isGiven(risk.test))
    note(["promise"], "needs a `test` of its own; a lead takes `should` instead");

  for (const field of ["name", "path"] as const) {
    const value = testFields[field].safeParse(fieldsOf(risk.test)[field]).data;
    if (value === undefined) continue;
    // Some file systems do not tell letter case apart.
    const key = `${field} ${field === "path" ? value.toLowerCase() : value}`;
    if (field === "name" && leads.some(({ id }) => id === value))
      note(["test", field], `${value} is the id of a lead; choose another name`);
    else if (taken.has(key)) note(["test", field], `${value} is used twice; each test needs its own`);
    taken.add(key);
    // An earlier verify may be running this very test in the tree.
    const problemIn = (tree: Trees["diff"]): string | undefined =>
      newFileProblem(tree.path, value, asBuilt(tree, value));
    if (field === "path") note(["test", field], problemIn(trees.diff) ?? problemIn(trees.parent));
  }
}

function locationProblem(trees: Trees, { file, line }: Location): string | undefined {
  const unsafe = pathProblem(trees.diff.path, file) ?? pathProblem(trees.parent.path, file);
  if (unsafe) return unsafe;
  const lengths = SIDES.flatMap((side) => countLines(asBuilt(trees[side], file)) ?? []);
  if (lengths.length === 0) return `${file} is a file on neither side; give its path from the repository's root`;
  const most = Math.max(...lengths);
  return line >= 1 && line <= most ? undefined : `${file} has no line ${line}; its lines are 1 to ${most}`;
}
