// What a review knows. These types are stored as JSON, so within a format version fields are only ever added.

import type { ChangedFile, Side } from "./change.ts";
import type { Coverage } from "./outcome.ts";
import type { Intent } from "./plan.ts";
import type { TestResult } from "./verdict.ts";

export interface Repository {
  root: string;
  objects: string;
  /** The index that counts: in a pre-commit hook, the one being committed. */
  index: string;
  /** The file that lists a shallow clone's boundary. It may not exist. */
  shallow: string;
  objectFormat: string;
}

export interface Build {
  shell: string;
  cwd: string;
}

/** The project's test command. Paths are from the tree's root, which is "". */
export interface Declared {
  command: string;
  cwd: string;
  /** Ignored build-output folders of the user's checkout. The trees start without them. */
  outputs: string[];
  /** Builds that the command lacks and its tests need, as the baseline found them. */
  builds?: Build[];
}

export interface SuiteRun {
  /** `missing` means that the runner, or another program of the command, is not installed. */
  status: "green" | "red" | "missing";
  failures: string[];
  log: string;
  ms: number;
  /** Sentences for the report's degradation notes. */
  notes: string[];
  builds: Build[];
  coverage?: Coverage;
}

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

/** What `start` settled. It does not change afterwards, and a review is open for as long as it is stored. */
export interface Outline {
  repository: Repository;
  target: string;
  commits: Record<Side, string>;
  /** Whether the diff is a commit of the user's, as opposed to a snapshot. */
  committed: boolean;
  paths: string[];
  files: ReviewedFile[];
  /** Changed files that `--path` left out. */
  outside: string[];
  /** On the target and the options. */
  requestNotes?: string[];
  test: { command: string; cwd: string; source: string };
  setup?: string;
  timeoutSeconds?: number;
  allowRed: boolean;
  /** Whether the baseline may come from the cache and go into it. */
  cache: boolean;
  /** Hashes of the changed files in the user's tree, as they were at the start. */
  hashes: Record<string, string>;
}

/** What the worker adds once it has built the trees. */
export interface Scope {
  trees: Record<Side, Tree>;
  declared: Declared;
  runners: string[];
  /** Names the baseline in the cache. */
  baselineKey?: string;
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

/** A review whose trees may not be built yet. */
export interface Started extends Marker, Outline {
  folder: string;
}

export interface Review extends Started, Scope {}
