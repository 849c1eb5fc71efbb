// What a step is: a function from its arguments to something to print.

import type { Grant } from "../base/authority.ts";

export type { Output } from "../render/output.ts";

/** The flag of every step that may outlast its call. */
export interface Waiting {
  wait?: boolean;
}

const OPENS_REVIEW = {
  write: ["review", "abandoned-review", "cache"],
  run: ["git", "gh", "ps", "sandbox", "worker"],
} as const;

/** What each step, and the worker that runs tests for them, may write and run. All else is refused. */
export const GRANTS = {
  start: OPENS_REVIEW,
  check: OPENS_REVIEW,
  hook: OPENS_REVIEW,
  probe: { write: ["review"], run: ["ps", "worker"] },
  verify: { write: ["review"], run: ["ps", "worker"] },
  reproduce: { write: ["review"], run: ["ps", "worker"] },
  recheck: { write: ["review"], run: ["ps", "worker"] },
  report: { write: ["review"], run: ["ps", "worker"] },
  status: { write: ["review"], run: ["git", "ps"] },
  save: { write: ["review", "saved-test", "cache"], run: ["git", "git-stage", "ps", "worker"] },
  discard: { write: ["review", "cache"], run: ["ps", "worker"] },
  doctor: { write: [], run: ["git", "just-dump", "sandbox"] },
  install: { write: ["install"], run: ["git"] },
  work: { write: ["review", "cache"], run: ["git", "just-dump", "project", "ps", "sandbox"] },
} as const satisfies Record<string, Grant>;
