// What a review stores, one JSON file a concern. Within a format version, fields are only ever added.

import { join } from "node:path";
import { replaceFile } from "../guard/files.ts";
import { readJson } from "../guard/read.ts";
import type { ChangedFile, Side } from "../repo/change.ts";
import type { Declared, SuiteRun } from "../runners/index.ts";
import type { Coverage } from "../runners/runner.ts";
import type { History } from "./history.ts";
import type { Intent } from "./plan.ts";
import type { TestResult } from "./verdict.ts";

export const FORMAT = 1;

/** Written first and removed last: it is what makes a folder a review. */
export interface Marker {
  format: number;
  id: string;
  /** The user's repository. */
  repo: string;
  created: string;
}

export interface Tree {
  path: string;
  commit: string;
  /** Laid over the user's environment; null removes a variable. */
  env: Record<string, string | null>;
}

export interface ReviewedFile extends ChangedFile {
  /** Each hunk's first line and length on each side. With a length of 0, the line is the one before the gap. */
  spans: Record<Side, [line: number, length: number]>[];
}

/** All that `start` settled. It does not change afterwards. */
export interface Scope {
  target: string;
  /** Whether the diff is a commit of the user's, as opposed to a snapshot. */
  committed: boolean;
  paths: string[];
  trees: Record<Side, Tree>;
  files: ReviewedFile[];
  /** Changed files that `--path` left out. */
  outside: string[];
  declared: Declared;
  commandSource: string;
  runners: string[];
  setup?: string;
  timeoutSeconds?: number;
  allowRed: boolean;
  /** Names the baseline in the cache; absent under `--no-cache`. */
  baselineKey?: string;
  /** Hashes of the changed files in the user's tree, as they were at the start. */
  hashes: Record<string, string>;
  notes: string[];
}

export interface Cost {
  /** Runner processes started. */
  calls: number;
  ms: number;
}

export interface Baseline extends SuiteRun {
  cached: boolean;
  cost: Cost;
  /** The user chose to go on although it is red. */
  accepted?: boolean;
}

export interface Results {
  /** Tells whether plan.yaml was edited after this run. */
  planHash: string;
  intents: Intent[];
  tests: TestResult[];
  /** False while the mutants are still to come. */
  complete: boolean;
  /** The warm time of a test that was too slow for mutants. */
  slowTestMs?: number;
  /** Of the diff, by the generated tests. */
  coverage?: Coverage;
  stages: Record<string, Cost>;
  notes: string[];
}

export interface ProbeRecord {
  file: string;
  inputs: number;
  differences: number;
  unsteady: number;
  warnings: string[];
  cost: Cost;
}

interface Stored {
  review: Marker;
  scope: Scope;
  baseline: Baseline;
  results: Results;
  probes: ProbeRecord[];
  history: History;
}

export function load<K extends keyof Stored>(folder: string, name: K): Stored[K] | undefined {
  return readJson<Stored[K]>(join(folder, `${name}.json`));
}

export function store<K extends keyof Stored>(folder: string, name: K, value: Stored[K]): void {
  replaceFile(join(folder, `${name}.json`), JSON.stringify(value));
}
