// Sets two sets of results side by side, paired by scenario, with 95% intervals.

import type { Status } from "./grade/findings.ts";
import type { Result } from "./grade/index.ts";

export interface Estimate {
  mean: number;
  /** Absent when there are too few pairs to tell. */
  interval?: [low: number, high: number];
}

export interface Measure {
  name: string;
  isShare: boolean;
  /** The scenarios for which both sides have the figure. */
  pairs: number;
  a: Estimate & { median: number };
  b: Estimate & { median: number };
  /** A minus B. */
  difference: Estimate;
}

/** One scenario's figures on one side: means over its runs, absent where no run has the figure. */
export type Figures = Partial<Record<keyof typeof FIGURES, number>>;

export interface Comparison {
  names: [a: string, b: string];
  measures: Measure[];
  scenarios: { scenario: string; a: Figures; b: Figures }[];
  /** Scenarios that only one side ran. */
  unpaired: string[];
  /** The runs whose tool calls are the agent's own count. */
  ownCounts: number;
}

const claims = (result: Result, kind: string): number => result.claims.filter(({ counts }) => counts === kind).length;

/** Findings with one cause count once. Absent where the scenario is not mined. */
function distinct({ claims, isMined }: Result, status: Status): number | undefined {
  const counted = claims.filter((each) => each.status === status);
  return isMined ? new Set(counted.map((each) => each.cause ?? each)).size : undefined;
}

const FIGURES = {
  recall: (result) => (result.caught === undefined ? undefined : Number(result.caught)),
  falseAlarms: (result) => Number(claims(result, "false-alarm") > 0),
  questions: (result) => claims(result, "question"),
  unlabelled: (result) => (result.isMined ? undefined : claims(result, "unlabelled")),
  confirmed: (result) => distinct(result, "confirmed"),
  unconfirmed: (result) => distinct(result, "unconfirmed"),
  newCode: (result) => distinct(result, "new-code"),
  falseFindings: (result) => distinct(result, "false"),
  noReport: (result) => (result.noReport === undefined ? undefined : Number(result.noReport)),
  toolCalls: (result) => result.toolCalls,
  seconds: (result) => result.seconds,
  waited: (result) => result.waitedSeconds,
  load: (result) => result.load,
  tokens: (result) => result.tokens,
} satisfies Record<string, (result: Result) => number | undefined>;

export const LABELS: Record<keyof Figures, string> = {
  recall: "Recall",
  falseAlarms: "Runs with a false alarm",
  questions: "Questions",
  unlabelled: "Unlabelled findings",
  confirmed: "Confirmed bugs",
  unconfirmed: "Not confirmed",
  newCode: "In new code",
  falseFindings: "False findings",
  noReport: "Runs with no report",
  toolCalls: "Tool calls",
  seconds: "Seconds",
  waited: "Seconds in the scripts",
  load: "Load",
  tokens: "Tokens",
};
export const KEYS = Object.keys(FIGURES) as (keyof Figures)[];

export function compare(names: Comparison["names"], a: Result[], b: Result[]): Comparison {
  const all = [...new Set([...a, ...b].map((result) => result.scenario))].sort();
  const paired = all.filter((name) => [a, b].every((side) => side.some((result) => result.scenario === name)));
  const scenarios = paired.map((scenario) => ({ scenario, a: figuresOf(a, scenario), b: figuresOf(b, scenario) }));
  const measures = KEYS.flatMap((key): Measure[] => {
    const both = scenarios.filter((each) => each.a[key] !== undefined && each.b[key] !== undefined);
    if (both.length === 0) return [];
    const isShare = key === "recall" || key === "falseAlarms" || key === "noReport";
    const side = (which: "a" | "b"): Measure["a"] => {
      const values = both.map((each) => each[which][key] as number);
      return { ...(isShare ? share(values) : amount(values, 0)), median: median(values) };
    };
    const differences = both.map((each) => (each.a[key] as number) - (each.b[key] as number));
    const difference = isShare ? shareDifference(differences) : amount(differences, -Infinity);
    return [{ name: LABELS[key], isShare, pairs: both.length, a: side("a"), b: side("b"), difference }];
  });
  const ownCounts = [...a, ...b].filter((each) => each.callsCountedBy === "agent").length;
  return { names, measures, scenarios, ownCounts, unpaired: all.filter((name) => !paired.includes(name)) };
}

function figuresOf(results: Result[], scenario: string): Figures {
  const runs = results.filter((result) => result.scenario === scenario);
  return Object.fromEntries(
    KEYS.flatMap((key) => {
      const values = runs.flatMap((result) => FIGURES[key](result) ?? []);
      return values.length > 0 ? [[key, meanOf(values)]] : [];
    }),
  );
}

const Z = 1.96;
const sum = (values: number[]): number => values.reduce((total, each) => total + each, 0);
const meanOf = (values: number[]): number => sum(values) / values.length;

function median(values: number[]): number {
  const sorted = values.toSorted((x, y) => x - y);
  return meanOf(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1));
}

/** Wilson's interval, which keeps a width when every run agrees. */
function share(values: number[]): Estimate {
  const [n, mean] = [values.length, meanOf(values)];
  const centre = (n * mean + Z ** 2 / 2) / (n + Z ** 2);
  const margin = (Z * Math.sqrt(n * mean * (1 - mean) + Z ** 2 / 4)) / (n + Z ** 2);
  return { mean, interval: [Math.max(0, centre - margin), Math.min(1, centre + margin)] };
}

/** Agresti and Min's interval for paired shares, which adds half a pair of each of the four kinds. */
function shareDifference(differences: number[]): Estimate {
  const n = differences.length + 2;
  const centre = sum(differences) / n;
  const margin = Z * Math.sqrt(((sum(differences.map((each) => each ** 2)) + 1) / n - centre ** 2) / n);
  return { mean: meanOf(differences), interval: [Math.max(-1, centre - margin), Math.min(1, centre + margin)] };
}

/** Student's interval. Past four degrees of freedom, the series is within 1% of his table. */
function amount(values: number[], floor: number): Estimate {
  const [freedom, mean] = [values.length - 1, meanOf(values)];
  if (freedom === 0) return { mean };
  const t = [12.71, 4.3, 3.18, 2.78][freedom - 1] ?? Z + 2.4 / freedom + 3 / freedom ** 2;
  const margin = t * Math.sqrt(sum(values.map((each) => (each - mean) ** 2)) / freedom / values.length);
  return { mean, interval: [Math.max(floor, mean - margin), mean + margin] };
}
