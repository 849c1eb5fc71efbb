// Reads judgements.yaml.

import * as z from "zod";
import { shipped } from "../base/home.ts";
import { optional } from "../model/fields.ts";
import type { Judged } from "../model/plan.ts";
import { answerSchema } from "../model/plan.ts";
import { YamlInput } from "../model/yaml-input.ts";
import { readJudgementsText } from "./inputs.ts";

/** The entries by test name. A name may be any test of the plan, since a catch can stop being one. */
export function readJudgements(folder: string, names?: string[]): Map<string, Judged> {
  const hint = `The results are kept. Mend the file and run the step again. The format is in ${shipped("references/judging.md")}.`;
  const input = new YamlInput("judgements.yaml", readJudgementsText(folder), hint, true);
  const entries = Object.entries(input.check(optional(z.record(z.string(), optional(answerSchema)))) ?? {});
  for (const [name] of entries) {
    if (names && !names.includes(name))
      input.problem([name], `is no test of the verified plan, which has: ${names.join(", ") || "none"}`);
  }
  input.finish();
  return new Map(entries.map(([name, entry]) => [name, entry ?? {}]));
}
