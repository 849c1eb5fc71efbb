// What a test runner is given and what it answers. A new runner is one file that implements `Runner`.

import type { Command, Env, Exit } from "../base/command.ts";
import type { Coverage, Outcome, SuiteFailure } from "../model/outcome.ts";

/** One scratch tree, ready to run commands in. */
export interface RunContext {
  /** The tree's root, absolute and free of links. */
  tree: string;
  /** The user's environment, cleaned and pointed at this tree. */
  env: Env;
  /** Makes an empty folder outside the tree, for result files. */
  scratch(): string;
  /** Runs under the review's time limit, and ends the whole process group afterwards. */
  exec(command: Command): Promise<Exit>;
  /** Present where a build tool may keep a daemon between calls: a folder for it, and a way to have it ended with the job. */
  daemons?: { folder: string; adopt(pid: number): void };
}

/** The runner's own command, found at the end of the declared one. */
export interface Invocation {
  /** Words that start the runner and stay in front of it, such as `uv run --no-sync`. */
  prefix: string[];
  /** The runner's program and its arguments as declared, with wrappers and scripts taken off. */
  argv: string[];
  /** Absolute. */
  cwd: string;
  /** What the declared command adds to the context's environment. */
  env: Env;
}

export interface Request {
  context: RunContext;
  invocation: Invocation;
  /** Test files already in the tree, by path from its root with forward slashes. Only these may run. */
  files: string[];
  /** They are the project's, so only those of their tests may run that the declared command would run. */
  isOwn?: boolean;
  /** Source files to measure line coverage for, where that needs no further install. */
  cover?: string[];
  /** Asks a runner that `isolates` to do so even where that costs time. A file that it cannot keep apart is left out. */
  apart?: boolean;
}

/** What a caller may ask of a run besides its files. */
export type RunOptions = Pick<Request, "isOwn" | "cover" | "apart">;

export interface RunResults {
  /** By the request's paths. Leave out a file that a neighbour may have spoiled: it is then run again apart. */
  outcomes: Map<string, Outcome>;
  exit: Exit;
  coverage?: Coverage;
}

export interface Runner {
  name: string;
  /** Whether these words start this runner, in the absolute folder `cwd`. */
  claims(argv: string[], cwd?: string): boolean;
  /** Whether a test file, by its path, is in a language that this runner runs. */
  accepts(path: string): boolean;
  /** Whether, under `apart`, each file of a call has its own process, thread or module registry. */
  isolates?: boolean;
  /** Whether this word, besides `--watch`, puts it in a mode that never ends. */
  isWatchWord?(word: string, argv: string[]): boolean;
  /** Whether it watches unless `CI` says that nobody is at the terminal. */
  watchesByDefault?(argv: string[]): boolean;
  /**
   * Whether `run` may be given this file of the project, by its absolute path. Either the command is known to select the
   * file, or `run` keeps the command's whole selection and only takes tests away from it. When in doubt, false.
   */
  selects(invocation: Invocation, path: string, tree: string): boolean;
  run(request: Request): Promise<RunResults>;
  /** The failing tests named in the output of the declared command. */
  failures(output: string, invocation: Invocation, tree: string): SuiteFailure[];
  /** How many tests passed by the declared command's output, in the finest unit that it prints. */
  passed?(output: string): number | undefined;
  /** Whether that unit is the package. */
  countsPackages?(output: string): boolean;
  /** Whether the declared command says that it failed for want of tests. A broken set-up may say so too. */
  foundNothing?(exit: Exit): boolean;
  /** Variables that make the declared command record coverage as it runs, and the way to read it afterwards. */
  observeSuite?(request: Omit<Request, "files">): Promise<{ env: Env; read(): Coverage | undefined } | undefined>;
}
