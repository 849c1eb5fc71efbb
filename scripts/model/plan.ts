// The shape of plan.yaml.

import { posix } from "node:path";
import * as z from "zod";
import { optional, text, word } from "./fields.ts";
import { promiseSchema } from "./promise.ts";

const path = text.transform((value) => posix.normalize(value.replaceAll("\\", "/")));

export function parseLocation(value: string): { file: string; line: number } {
  const [, file = "", line] = /^(.+?):(\d+)([:-]\d+)?$/s.exec(value) ?? [];
  return { file: path.parse(file.trim() || "."), line: Number(line) };
}

/** One id, a list, or ids with commas between them. */
export const leadsSchema = z.preprocess(
  (value) => (typeof value === "string" ? value.split(",") : value),
  z.array(text).min(1, "needs at least one id"),
);

export const locationSchema = text
  .regex(/^.+:\d+$|^.+:\d+-\d+$/, "must be file:line, such as src/price.js:12")
  .transform(parseLocation);

const editSchema = z
  .strictObject({ file: path, find: z.string().min(1, "must not be empty"), replace: z.string() })
  .refine((edit) => edit.find !== edit.replace, {
    path: ["replace"],
    message: "is the same as find; make it a real change",
  });

/** A mutant or a fix. */
export const editsSchema = z.preprocess(
  (value) => (Array.isArray(value) ? value : [value]),
  z.array(editSchema).min(1, "needs at least one edit"),
);

export const testFields = {
  name: text
    .max(120, "must have at most 120 characters")
    .regex(/^[^-\p{Cc}]\P{Cc}*$/u, "must be one line that does not start with a dash"),
  path,
  code: z.string().regex(/\S/, "must not be empty"),
};

const view = optional(word(["bug", "intended", "unsure"]));

/** The agent's judgement of a catch. It stands in judgements.yaml, or beforehand in the risk. */
export const answerFields = {
  change: optional(text),
  cause: optional(text),
  question: optional(text),
  should: optional(text),
  views: optional(z.strictObject({ intent: view, contract: view, callers: view })),
};

export const answerSchema = z.strictObject(answerFields);

const riskSchema = z.strictObject({
  risk: text,
  location: locationSchema,
  severity: word(["high", "medium", "low"]),
  mutant: optional(editsSchema),
  promise: optional(promiseSchema),
  fix: optional(editsSchema),
  test: optional(z.strictObject(testFields)),
  lead: optional(leadsSchema),
  untestable: optional(text),
  ...answerFields,
});

const intentSchema = z.strictObject({
  intent: text,
  invariants: z.preprocess(
    (value) => (Array.isArray(value) && value.every((each) => typeof each === "string") ? value.join("; ") : value),
    text,
  ),
  kind: optional(word(["feature", "fix", "refactor", "removal", "performance"])),
  risks: optional(z.array(riskSchema)).transform((risks) => risks ?? []),
});

export const planSchema = z.strictObject(
  { intents: z.array(intentSchema) },
  { error: (issue) => (issue.code === "invalid_type" ? "the plan must start with `intents:`" : undefined) },
);

export type Judged = z.output<typeof answerSchema>;
export type Intent = Omit<z.output<typeof intentSchema>, "risks"> & { risks: Risk[] };
/** One that gave no location has that of its first lead, wherever that turns out to be. */
export type Risk = z.output<typeof riskSchema> & { isPlacedByLead?: boolean };
export type Location = Risk["location"];
export type Severity = Risk["severity"];
export type TestFile = NonNullable<Risk["test"]>;
