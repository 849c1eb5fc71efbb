// What a step is: a function from its arguments to something to print.

import type { Grant } from "../base/authority.ts";

export interface Output {
  /** Printed under `--json`. */
  json: object;
  /** Printed otherwise. It ends by naming the next command. */
  text: string;
  /** For formats that programs read, which must be neither cut nor coloured. */
  verbatim?: boolean;
  /** The most characters of `text` to print, if not the usual limit. */
  limit?: number;
  exit?: number;
}

/** The flag of every step that may outlast its call. */
export interface Waiting {
  wait?: boolean;
}

/** What each step, and the worker that runs tests for them, may write and run. All else is refused. */
export const GRANTS = {
  start: { write: ["review", "abandoned-review", "cache"], run: ["git", "gh", "ps", "worker"] },
  probe: { write: ["review"], run: ["ps", "worker"] },
  verify: { write: ["review"], run: ["ps", "worker"] },
  reproduce: { write: ["review"], run: ["ps", "worker"] },
  recheck: { write: ["review"], run: ["ps", "worker"] },
  report: { write: ["review"], run: ["ps"] },
  status: { write: ["review"], run: ["ps"] },
  save: { write: ["review", "saved-test"], run: ["git", "git-stage", "ps", "worker"] },
  discard: { write: ["review"], run: ["ps"] },
  doctor: { write: [], run: ["git", "just-dump"] },
  install: { write: ["install"], run: ["git"] },
  work: { write: ["review", "cache"], run: ["git", "just-dump", "project", "ps"] },
} as const satisfies Record<string, Grant>;
