// What a review knows. These types are stored as JSON, so within a format version fields are only ever added.

import type { Env } from "../base/command.ts";
import type { ChangedFile, Side } from "./change.ts";
import type { Note } from "./note.ts";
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
  /** The file that lists what a sparse checkout holds. It may not exist. */
  sparse?: string;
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
  /** The declared build command. */
  build?: Build;
  /** Builds that the command lacks and its tests need, as the baseline found them. */
  builds?: Build[];
}

export interface SuiteRun {
  /** `missing` means that the runner, or another program of the command, is not installed. */
  status: "green" | "red" | "missing";
  failures: string[];
  /** How many tests passed. Absent where the runner does not say. */
  passed?: number;
  /** Whether `passed` counts a whole package as one. */
  countsPackages?: boolean;
  log: string;
  ms: number;
  notes: Note[];
  builds: Build[];
  /** Files that the suite wrote in its tree. No later run sees them. */
  left?: string[];
  coverage?: Coverage;
}

export const FORMAT = 2;

/** Written first and removed last: it is what makes a folder a review. */
export interface Marker {
  format: number;
  id: string;
  /** The user's repository. */
  repo: string;
  created: string;
  /** The name of the folder beside the review's that holds its trees. Without it, they lie inside. */
  space?: string;
}

export interface Tree {
  path: string;
  commit: string;
  /** Whose variables it gets. */
  side: Side;
  /** A folder of its own in the review, for what goes with it. */
  store: string;
  /** Laid over the user's environment; null removes a variable. */
  env: Record<string, string | null>;
  /** The user's folders of installed packages that it was given. */
  borrowed: string[];
}

export interface ReviewedFile extends ChangedFile {
  /** Each hunk's first line and length on each side. With a length of 0, the line is the one before the gap. */
  spans: Record<Side, [line: number, length: number]>[];
}

/** What `start` settled. It does not change afterwards, and a review is open for as long as it is stored. */
export interface Outline {
  repository: Repository;
  target: string;
  /** What a branch is compared with. */
  base?: { ref: string; commits: number };
  commits: Record<Side, string>;
  /** Whether the diff is a commit of the user's, as opposed to a snapshot. */
  committed: boolean;
  /** The commit that each tree has checked out. For uncommitted changes that is the user's own HEAD on both sides. */
  heads?: Record<Side, string>;
  /** The user's current branch; empty when there is none. */
  currentBranch?: string;
  /** The branch that the trees have checked out. */
  branch?: string;
  paths: string[];
  files: ReviewedFile[];
  /** Changed files that `--path` left out. */
  outside: string[];
  /** On the target and the options. */
  requestNotes?: Note[];
  test: { command: string; cwd: string; source: string };
  /** The declared build command. */
  build?: Build;
  setup?: string;
  /** From `--env`, with `{side}` still in the values. */
  env?: Env;
  /** Both sides use one database, so they never run at once. */
  sharesServices?: boolean;
  noSandbox?: boolean;
  noNetwork?: boolean;
  /** How much of the project's suite runs on the diff. `auto` is all of a quick one. Absent under `--no-suite`. */
  suite?: "related" | "auto" | "whole";
  /** It has no plan, so each proven lead is a finding. */
  isCheck?: boolean;
  /** Nobody asked for it, so it may run no package manager. */
  noInstalls?: boolean;
  /** The time for recording and replaying calls. */
  replaySeconds?: number;
  timeoutSeconds?: number;
  allowRed: boolean;
  /** Whether the baseline may come from the cache and go into it. */
  cache: boolean;
  /** Whether the findings that an earlier review remembered are run again. */
  remembers?: boolean;

  /** Hashes of the changed files in the user's tree, as they were at the start. */
  hashes: Record<string, string>;
}

/** What the worker adds once it has built the trees. */
export interface Scope {
  trees: Record<Side, Tree>;
  declared: Declared;
  runners: string[];
  /** Every path that differs between the trees. */
  changed: string[];
  /** What the user's checkout has and the trees lack, apart from build outputs and caches. */
  leftOut?: string[];
  /** The languages whose installed packages no tree gets. */
  unusedLanguages?: string[];
  /** The sides have different packages, so the parent's code cannot run in the diff's tree. */
  packagesDiffer?: boolean;
  /** Names the baseline in the cache. */
  baselineKey?: string;
  notes: Note[];
}

export interface Cost {
  /** Runner processes started. */
  calls: number;
  ms: number;
}

export interface Obstacle {
  code: "package-missing" | "output-missing" | "input-too-large" | "submodule-missing" | "sandbox-in-the-way";
  names: string[];
}

export interface Baseline extends SuiteRun {
  cached: boolean;
  cost: Cost;
  /** The user chose to go on although it is red. */
  accepted?: boolean;
  /** Paths of the user's checkout that the suite turned out to need. Every run gets a copy. */
  copied?: string[];
  /** Why it is red through no fault of the user's. */
  obstacle?: Obstacle;
}

export interface Results {
  /** Tells whether plan.yaml was edited after this run. */
  planHash: string;
  intents: Intent[];
  tests: TestResult[];
  /** False while the causes or the mutants are still to come. */
  complete: boolean;
  /** The warm time of a test that was too slow for mutants. */
  slowTestMs?: number;
  /** Of the diff, by the generated tests. */
  coverage?: Coverage;
  stages: Record<string, Cost>;
  notes: Note[];
}

/** What the declared command said of the changed code. A `flaky` suite failed there, and then passed. */
export interface SuiteOnDiff {
  status: "green" | "red" | "flaky";
  /** How many tests passed, where the runner says. */
  passed?: number;
  /** Where it does not say: whether the command fails with the changed files broken. */
  noticesBreakage?: boolean;
}

export interface ProbeRecord {
  /** A digest of its script. */
  id: string;
  /** A digest of the script's code alone. */
  cases?: string;
  /** Of its first run on the diff. */
  coverage?: Coverage;
  file: string;
  inputs: number;
  differences: number;
  unsteady: number;
  warnings: string[];
  notes?: Note[];
  cost: Cost;
}

/** A review whose trees may not be built yet. */
export interface Started extends Marker, Outline {
  folder: string;
}

export interface Review extends Started, Scope {}
