// The `sources` and `mutants` commands: what each part of a review finds, and what it costs.

import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { badInput } from "../scripts/base/stop.ts";
import { count } from "../scripts/base/text.ts";
import type { Output } from "../scripts/steps/step.ts";
import { leads } from "./agents/leads.ts";
import { runBatch } from "./batch.ts";
import { reportedCatches } from "./grade/claims.ts";
import { type CapturedReview, capturesOf, openRun, type Run } from "./run.ts";
import type { Scenario } from "./scenario-schema.ts";

const SOURCES = { suite: "Suite", "old-test": "Old tests", replay: "Replay", api: "Interfaces" } as const;

type Reviewed = CapturedReview & { run: Run };

const sum = (values: number[]): number => values.reduce((total, each) => total + each, 0);
const percent = (part: number, all: number): number => Math.round((100 * part) / (all || 1));

/** The reviews that came to a report, in a folder of runs. */
function reviewsIn(folder: string): Reviewed[] {
  const files = existsSync(folder) ? globSync("*/run.json", { cwd: folder, absolute: true }) : [];
  return files
    .map((file) => openRun(dirname(file)))
    .flatMap((run) => (capturesOf(run)[0]?.reviews ?? []).flatMap((each) => (each.report ? { ...each, run } : [])));
}

export async function measureSources(
  scenarios: Scenario[],
  { out, minutes = Infinity }: { out: string; minutes?: number },
  print: (line: string) => void,
): Promise<Output> {
  const deadline = Date.now() + minutes * 60_000;
  const done = reviewsIn(out).map(({ run }) => run.scenario.name);
  for (const scenario of scenarios) {
    if (!scenario.fixture.git || done.includes(scenario.name) || Date.now() > deadline) continue;
    print(scenario.name);
    const options = { out, host: leads.host, findingsOnly: true, runs: 1, jobs: 1 };
    const { results, skipped, broken } = await runBatch([scenario], leads, options, () => {});
    // A miss is a figure here, and nothing to look into.
    for (const { kept } of results) if (kept) rmSync(kept, { recursive: true, force: true });
    const unfinished = results.flatMap(({ noReport, folder }) => (noReport ? [{ reason: `see ${folder}` }] : []));
    for (const { reason } of [...skipped, ...broken, ...unfinished]) print(`  not measured: ${reason}`);
  }
  const reviews = reviewsIn(out);
  if (reviews.length === 0)
    throw badInput("no-reviews", `${out} holds no finished review.`, "Give --scenarios a folder that mine filled.");
  const [bugs, unlabelled] = [true, false].map((wanted) =>
    reviews.filter(({ run }) => Boolean(run.scenario.bug) === wanted),
  ) as [Reviewed[], Reviewed[]];
  const finders = bugs.map(({ report, mendedAt, run }) => {
    const mended = mendedAt?.[run.scenario.bug?.fixedCommit ?? ""] ?? [];
    return new Set(reportedCatches(report).flatMap(({ name, lead }) => (lead && mended.includes(name) ? lead : [])));
  });
  const allMs = sum(reviews.flatMap(({ msBySource = {} }) => Object.values(msBySource)));
  const sources = (Object.keys(SOURCES) as (keyof typeof SOURCES)[]).map((source) => {
    const ms = sum(reviews.map(({ msBySource }) => msBySource?.[source] ?? 0));
    return {
      source,
      found: finders.filter((kinds) => kinds.has(source)).length,
      foundAlone: finders.filter((kinds) => kinds.has(source) && kinds.size === 1).length,
      unlabelledLeads: unlabelled.flatMap(({ report }) => report?.leads ?? []).filter(({ kind }) => kind === source)
        .length,
      seconds: Math.round(ms / 1000),
      percent: percent(ms, allMs),
    };
  });
  const text = [
    `| Source | Bugs found, of ${bugs.length} | By it alone | Leads on ${count(unlabelled.length, "unlabelled commit")} | Share of the time |`,
    "|---|---|---|---|---|",
    ...sources.map(
      (each) =>
        `| ${SOURCES[each.source]} | ${each.found} | ${each.foundAlone} | ${each.unlabelledLeads} | ${each.percent}% (${each.seconds} s) |`,
    ),
  ];
  return { json: { bugs: bugs.length, unlabelled: unlabelled.length, sources }, text: text.join("\n") };
}

/** A mutant shows no bug. What it can do is tell a hardening test from one that checks nothing. */
export function measureMutants(folder: string): Output {
  const reviews = reviewsIn(folder);
  if (reviews.length === 0)
    throw badInput("no-reviews", `${folder} holds no finished review.`, `Try ${join(folder, "with-skill")}.`);
  const tests = reviews.flatMap(({ results }) => results?.tests ?? []);
  const stages = reviews.flatMap(({ report }) => Object.entries(report?.stages ?? {}));
  const ms = sum(stages.map(([name, cost]) => (name === "mutants" ? cost.ms : 0)));
  const json = {
    reviews: reviews.length,
    tried: tests.filter(({ mutant }) => mutant === "yes" || mutant === "no").length,
    killed: tests.filter(({ mutant }) => mutant === "yes").length,
    hardening: tests.filter(({ verdict }) => verdict === "hardening").length,
    zeroKill: tests.filter(({ verdict }) => verdict === "zero-kill").length,
    percent: percent(ms, sum(stages.map(([, cost]) => cost.ms))),
  };
  const text = [
    "| Reviews | Mutants tried | Killed | Hardening tests | Tests shown to check nothing | Share of the time |",
    "|---|---|---|---|---|---|",
    `| ${Object.values(json).join(" | ")}% |`,
  ];
  return { json, text: text.join("\n") };
}
