// Reads the text of the files that the agent writes. It is apart from their parsers, which take a while to load.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isatty } from "node:tty";
import { hash } from "../base/hash.ts";
import { shipped } from "../base/home.ts";
import { decode, readText } from "../base/read.ts";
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
    throw badInput(
      "no-plan",
      `There is no ${path}.`,
      `Pass it to verify with --plan -, or write it there, following ${shipped("templates/plan.yaml")}.`,
    );
  return { text, hash: hash(text) };
}

export function readJudgementsText(folder: string): string {
  return readText(join(folder, "judgements.yaml"), MAX_BYTES) ?? "";
}

/** The text of a file that a flag names, or of standard input for `-`. */
export function readGiven(flag: string, path: string): string {
  const text = path === "-" ? (isatty(0) ? "" : decode(readFileSync(0))) : readText(resolve(path), MAX_BYTES);
  if (text?.trim()) return text;
  const problem = path === "-" ? "Standard input is empty" : `${path} is missing or empty`;
  throw badInput(
    "no-input",
    `${problem}, so ${flag} has nothing to read.`,
    `Nothing was changed. Pass the text as in: ${flag} - <<'EOF'`,
  );
}
