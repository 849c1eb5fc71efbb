// Reads the text of the files that the agent writes. It is apart from their parsers, which take a while to load.

import { join } from "node:path";
import { hash } from "../base/hash.ts";
import { shipped } from "../base/home.ts";
import { readText } from "../base/read.ts";
import { badInput } from "../base/stop.ts";

const MAX_BYTES = 512 * 1024;

export interface PlanText {
  text: string;
  hash: string;
}

export function readPlanText(folder: string): PlanText {
  const path = join(folder, "plan.yaml");
  const text = readText(path, MAX_BYTES);
  if (text === undefined)
    throw badInput("no-plan", `There is no ${path}.`, `Write it, following ${shipped("templates/plan.yaml")}.`);
  return { text, hash: hash(text) };
}

export function readJudgementsText(folder: string): string {
  return readText(join(folder, "judgements.yaml"), MAX_BYTES) ?? "";
}
