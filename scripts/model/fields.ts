// Field types that plan.yaml and judgements.yaml share.

import * as z from "zod";

/** YAML's ways of leaving a field empty, which all arrive as text. */
const isBlank = (value: unknown): boolean => value === null || value === "" || value === "null" || value === "~";

export const text: z.ZodString = z.string().trim().min(1, "must not be empty");

export function optional<T extends z.ZodType>(schema: T): z.ZodOptional<z.ZodType<z.output<T> | undefined>> {
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional()).optional();
}

/** One of these words, in any letter case. */
export function word<const T extends readonly [string, ...string[]]>(words: T): z.ZodType<T[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));
}
