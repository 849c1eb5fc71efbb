// What a language tells the general code. A language is one folder that exports a `Language`, and one line in list.ts.

import type { Parser } from "@lezer/common";
import type { Env } from "../base/command.ts";
import type { Suggestion } from "../command/choose-command.ts";
import type { CommandWrapper, ShellStep } from "../command/follow/step.ts";
import type { Coverage } from "../model/outcome.ts";
import type { Build } from "../model/review.ts";
import type { Api } from "./api.ts";
import type { DependencyRules } from "./lending.ts";
import type { Harmless, Links } from "./links.ts";
import type { Replayer } from "./replay.ts";
import type { Invocation, RunContext, Runner } from "./runner.ts";
import type { Writer } from "./writer.ts";

export interface Language {
  name: string;
  /** Matches the paths of its source files. */
  source: RegExp;
  runners: Runner[];
  /** Patterns for paths from the repository's root. `settings` are files that tools read for themselves. */
  files: Partial<Record<"tests" | "manifests" | "lockfiles" | "generated" | "settings", RegExp>>;
  /** The names that its runners collect, where lying in a test folder is not enough. */
  collected?: RegExp;
  /** A path that its runners collect, for a new test named after `stem` of the file `source`. */
  testPath(stem: string, source: string, neighbour?: string): string;
  /** Matches the titles and names of the tests in a file, which are their author's free choice. */
  testTitle?: RegExp;
  /** A source file's text, changed so that a test that loads it fails and names `mark`. */
  canary(text: string, mark: string): string;
  /** Paths in a tree, or in a run's temp folder, that its tools write for themselves and no test reads. */
  litter?: RegExp;
  /**
   * For a compiler that rebuilds by the files' times, in a project with a file that matches `manifest`. What it `keeps`
   * in the tree outlasts a run, since it checks that against the sources itself and making it again is slow.
   */
  incremental?: { manifest: RegExp; keeps?: RegExp };
  commands?: Commands;
  dependencies?: DependencyRules;
  imports?: Imports;
  links?: Links;
  harmless?: Harmless;
  /** Other files whose imports `links` reads, such as components with a script inside. */
  embeddedIn?: RegExp;
  suggest?: Suggest;
  builds?: Builds;
  syntax?: Syntax;
  api?: Api;
  probe?(source: ProbeSource): ProbeLayout;
  meter?(request: MeterRequest): Meter;
  commandLine?: CommandLine;
  replay?: Replayer;
  writer?: Writer;
}

export interface MeterRequest {
  context: RunContext;
  /** For the records, outside the tree. */
  folder: string;
  /** The language's changed sources, and those of them to measure in this run, which may be none. */
  changed: string[];
  cover: string[];
  /** The changed lines of one of them. */
  linesOf(path: string): number[];
  /** Whether the tree's build outputs were made from its own sources. */
  isBuilt: boolean;
  /** The shell code that the agent wrote for this run. */
  commands: string;
}

/** Watches the lines that a probe's processes run. Its variables must not depend on `cover`. */
export interface Meter {
  env: Env;
  read(): Promise<Measured[]>;
}

/** With a `label`, what one case ran by itself. A shell case goes by its number. */
export interface Measured {
  label?: string;
  coverage: Coverage;
}

/** What shell cases need in order to start the project's programs. */
export interface CommandLine {
  /** How a file shows that it can be run by itself, and the command for that. `paths` are the project's files. */
  script?: { mark: RegExp; start(path: string, code: string, paths: Set<string>): string };
  programs(root: string, folder: string): Program[];
  /** Variables under which the language's tools work from a case's own folder and scratch home. `home` is the user's. */
  env(context: RunContext, source: ProbeSource, home: string): Env;
}

/** The commands are for a shell, in which `$TREE` is the tree and `$JIT_BIN` a folder for what is compiled. */
export interface Program {
  name: string;
  start: string;
  /** Runs in the same shell, each time before `start`. */
  before?: string;
  /** What to tell the agent of it, if not `start`. */
  shown?: string;
  /** Runs before the cases that name the program. */
  compile?: string;
  /** What `--build` has to run, unless git tracks the folder `output`. */
  build?: { command: string; output: string };
}

/** The language's tools, as they stand in a declared command. Patterns match a step's words, joined by spaces. */
export interface Commands {
  wrappers?: CommandWrapper[];
  /** Linters and the like, without which tests run the same. */
  checks?: RegExp;
  onlyChecks?(words: string[], cwd: string): boolean;
  installs?: RegExp;
  /** Matches the output of a command whose runner is not installed. */
  notInstalled?: RegExp;
  /** Variables for every command, such as those that keep a package manager from installing. */
  env?(tree: string, cwd: string, base: Env): Env;
}

/** The test commands that one folder's manifests point to. `has` also looks in the folders above. */
export type Suggest = (folder: { read(name: string): string | undefined; has(name: string): boolean }) => Suggestion[];

export interface Imports {
  /** Matches a failure to import. Its first group that matched is the name, and is empty where there is none. */
  notFound: RegExp;
  /** The names under which this tracked file lets the project's own code be imported. */
  namesOf?(tree: string, path: string): (string | undefined)[];
}

export interface Builds {
  /** Whether a build may make a copy of this test file for the runner to read. */
  compiles(file: string): boolean;
  /** The builds that remake these ignored outputs, dependencies first, and the outputs that none remakes. */
  forOutputs(tree: string, outputs: string[]): { builds: Build[]; orphans: string[] };
  /** Whether other parts of the project import this output, so that it is built before the suite is even tried. */
  isImported(tree: string, output: string): boolean;
  /** The file that the build made from a test, and whether the runner reads it in place of the source. */
  compiledCopy(
    tree: string,
    runner: Runner,
    invocation: Invocation,
    file: string,
  ): { path: string; isRead: boolean } | undefined;
}

export interface Syntax {
  /** The files that the grammar reads, if not all of the language's. */
  source?: RegExp;
  parser(path: string): Promise<Parser>;
  /** A function's last line, where its layout tells that more surely than the grammar. Lines count from 1. */
  lastLine?(lines: string[], first: number): number;
}

export interface ProbeSource {
  /** The script's name without an ending, and its ending. */
  stem: string;
  ending: string;
  code: string;
  tree: string;
  /** What the test command comes to in that tree, its runners first. */
  steps: ShellStep[];
  /** Where the test command runs. */
  cwd: string;
  /** The paths that the diff changes. */
  changed?: string[];
  /** It is named like a test, and runs in the project's runner. */
  isTest?: boolean;
  /** The command that runs the script; `{}` stands for its path. */
  run?: string;
  /** The folder of the tree that the script is placed and run in. */
  at?: string;
  /** The labels of the only cases that a shell script runs. */
  only?: string[];
}

/** How a language lays out and starts a probe. Paths are from the probe's folder. */
export interface ProbeLayout {
  name: string;
  helper?: [path: string, content: string];
  /** The folder to use when none was asked for, if not the root. */
  at?: string;
  env?(context: RunContext, cwd: string): Env;
  argv?(context: RunContext): string[];
  /** For a probe that is a test: the variables that its runner needs, and whether that measures its lines for us. */
  inRunner?: { env?(context: RunContext): Env; measures?: boolean };
}
