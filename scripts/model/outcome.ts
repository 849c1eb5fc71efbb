// What a run says of one test file.

export interface Failure {
  kind: "assertion" | "error" | "load" | "timeout";
  /** One line, with expected and actual where there are such. */
  message: string;
  /** The runner's fuller text, with the stack. */
  detail?: string;
  /** The names of the cases in the file that failed, where the runner gives them. */
  cases?: string[];
  /** For a run of the whole test command, the test files that its output blames. */
  files?: string[];
}

/** What became of one test file. It has passed when a test in it really ran and none failed. */
export type Outcome =
  | { status: "passed"; cases: number; ms?: number }
  | { status: "failed"; failure: Failure }
  | { status: "skipped" }
  | { status: "absent"; reason: string };

/**
 * Line numbers that did and did not run, by path from the tree's root. A file not listed was not measured. With `hasGap`
 * some process went unwatched, so a missed line may have run.
 */
export type Coverage = Record<string, { hit: number[]; missed: number[]; hasGap?: boolean }>;

/** A test of the user's own suite that failed. */
export interface SuiteFailure {
  name: string;
  /** From the tree's root, where the output says. It lets the retry run the failures alone. */
  file?: string;
  /** One line, where the output has it. */
  message?: string;
}
