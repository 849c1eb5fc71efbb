// Grades a run, writes its grading.json, and removes its workspace if it passed.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../scripts/base/read.ts";
import { badInput } from "../../scripts/base/stop.ts";
import { type Capture, type Conditions, capturesOf, type Run, storeJson, type Usage } from "../run.ts";
import type { Finding } from "./check.ts";
import { checksOf, mustCatch } from "./checks.ts";
import { type Claim, claimsOf } from "./claims.ts";

export interface Result extends Usage, Conditions {
  scenario: string;
  folder: string;
  /** The workspace, when it is kept. */
  kept?: string;
  passed: boolean;
  expectations: (Finding & { text: string })[];
  /** Absent when there was no bug to catch. */
  caught?: boolean;
  claims: Claim[];
  isMined?: boolean;
}

export async function grade(run: Run, keep: boolean = false): Promise<Result> {
  if (!existsSync(run.repo)) {
    const earlier = readJson<Result>(join(run.folder, "result.json"));
    if (earlier) return earlier;
    throw badInput("no-workspace", `${run.repo} is gone, and the run was never graded.`, "Prepare a new run.");
  }
  const { scenario } = run;
  const captures = capturesOf(run);
  const claims = await claimsOf(run, captures);
  const expectations: Result["expectations"] = [];
  for (const { text, inspect } of checksOf(scenario, Boolean(run.skill && !run.findingsOnly)))
    expectations.push({ text, ...(await inspect({ run, captures, claims })) });
  const passed = expectations.every((each) => each.passed);
  const result: Result = {
    scenario: scenario.name,
    folder: run.folder,
    kept: passed && !keep ? undefined : run.workspace,
    passed,
    expectations,
    caught: mustCatch(scenario) ? claims.some((claim) => claim.counts === "catch") : undefined,
    claims,
    isMined: Boolean(scenario.fixture.git),
    callsCountedBy: captures[0]?.callsCountedBy,
    noReport: captures[0]?.noReport,
    load: captures.at(-1)?.load,
    waitedSeconds: captures.at(-1)?.waitedSeconds,
    toolCalls: total(captures, "toolCalls"),
    seconds: total(captures, "seconds"),
    tokens: total(captures, "tokens"),
    costUsd: total(captures, "costUsd"),
  };
  storeJson(run.folder, "result", result);
  storeJson(run.folder, "grading", gradingOf(result));
  storeJson(run.folder, "timing", { total_tokens: result.tokens, total_duration_seconds: result.seconds });
  if (!result.kept) rmSync(run.workspace, { recursive: true, force: true, maxRetries: 3 });
  return result;
}

/** Known only when every turn gave it. */
function total(captures: Capture[], field: keyof Usage): number | undefined {
  const values = captures.flatMap((capture) => capture[field] ?? []);
  return values.length > 0 && values.length === captures.length ? values.reduce((a, b) => a + b) : undefined;
}

/** In the format of Anthropic's skill-creator. */
function gradingOf({ expectations, seconds }: Result): object {
  const passed = expectations.filter((each) => each.passed).length;
  const all = expectations.length;
  return {
    expectations,
    summary: { passed, failed: all - passed, total: all, pass_rate: Number((passed / all).toFixed(2)) },
    ...(seconds !== undefined && { timing: { executor_duration_seconds: seconds, total_duration_seconds: seconds } }),
  };
}
