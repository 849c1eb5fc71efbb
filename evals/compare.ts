// The `compare` command: grades the captured runs in two folders, and writes the comparison beside the first.

import { existsSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { readJson } from "../scripts/base/read.ts";
import { badInput } from "../scripts/base/stop.ts";
import type { Output } from "../scripts/steps/step.ts";
import { compare } from "./comparison.ts";
import { comparisonPage, comparisonText } from "./comparison-views.ts";
import { grade, type Result } from "./grade/index.ts";
import { ARMS, capturesOf, openRun, storeJson } from "./run.ts";

/** One folder stands for the two arms in it. */
export async function compareFolders(first: string, second?: string, keep?: boolean): Promise<Output> {
  const [a, b] = second ? [first, second] : [join(first, ARMS.with), join(first, ARMS.without)];
  const isAlike = basename(a) === basename(b);
  const names: [string, string] = isAlike ? [a, b] : [basename(a), basename(b)];
  const comparison = compare(names, await resultsIn(a, keep), await resultsIn(b, keep));
  if (comparison.scenarios.length === 0)
    throw badInput(
      "no-pairs",
      `No scenario has a captured run in both ${a} and ${b}.`,
      "Give the folder of a run with --compare, or two folders that hold runs. Capture each run first.",
    );
  const page = resolve(first, "comparison.html");
  writeFileSync(page, comparisonPage(comparison));
  storeJson(first, "comparison", comparison);
  return { json: { ...comparison, page }, text: `${comparisonText(comparison)}\n\nPage  ${page}` };
}

async function resultsIn(folder: string, keep?: boolean): Promise<Result[]> {
  const results: Result[] = [];
  for (const file of existsSync(folder) ? globSync("*/run.json", { cwd: folder, absolute: true }) : []) {
    const run = openRun(dirname(file));
    if (capturesOf(run).length > 0)
      results.push(readJson<Result>(join(run.folder, "result.json")) ?? (await grade(run, keep)));
  }
  return results;
}
