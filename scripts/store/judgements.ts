// Reads judgements.yaml.

import * as z from "zod";
import { shipped } from "../base/home.ts";
import { optional, text, word } from "../model/fields.ts";
import { YamlInput } from "../model/yaml-input.ts";
import { readJudgementsText } from "./inputs.ts";

const view = optional(word(["bug", "intended", "unsure"]));

const entrySchema = z.strictObject({
  change: optional(text),
  cause: optional(text),
  question: optional(text),
  views: optional(z.strictObject({ intent: view, contract: view, callers: view })),
});

export type JudgementEntry = z.output<typeof entrySchema>;

/** The entries by test name. A name may be any test of the plan, since a catch can stop being one. */
export function readJudgements(folder: string, names: string[]): Map<string, JudgementEntry> {
  const hint = `The results are kept. Mend the file and run the step again. The format is in ${shipped("references/judging.md")}.`;
  const input = new YamlInput("judgements.yaml", readJudgementsText(folder), hint, true);
  const entries = Object.entries(input.check(optional(z.record(z.string(), optional(entrySchema)))) ?? {});
  for (const [name] of entries) {
    if (!names.includes(name))
      input.problem([name], `is no test of the verified plan, which has: ${names.join(", ") || "none"}`);
  }
  input.finish();
  return new Map(entries.map(([name, entry]) => [name, entry ?? {}]));
}
