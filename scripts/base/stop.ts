// The ways in which a step ends early, and the exit code of each.

export const EXIT = {
  done: 0,
  findings: 1,
  badInput: 2,
  noCommand: 3,
  needsDecision: 4,
  redBaseline: 5,
  noVerdict: 6,
  stillRunning: 7,
} as const;

export type StopKind = Exclude<keyof typeof EXIT, "done" | "findings">;

/** The `error` object of `--json`. Further fields depend on the code. */
export interface StopDetail {
  /** Stable and kebab-case, for programs to match on. */
  code: string;
  message: string;
  /** The remedy. */
  hint: string;
  choices?: string[];
  [field: string]: unknown;
}

/** An expected end: shown as a message and a remedy, never with a stack trace. */
export class Stop extends Error {
  readonly kind: StopKind;
  readonly detail: StopDetail;

  constructor(kind: StopKind, detail: StopDetail) {
    super(detail.message);
    this.kind = kind;
    this.detail = detail;
  }
}

export function badInput(code: string, message: string, hint: string): Stop {
  return new Stop("badInput", { code, message, hint });
}

export function noVerdict(code: string, message: string, hint: string): Stop {
  return new Stop("noVerdict", { code, message, hint });
}

/** The `code` of a system error, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Turns anything thrown into a stop with a remedy. */
export function asStop(error: unknown): Stop {
  if (error instanceof Stop) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (/ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/.test(message)) {
    return noVerdict("disk-full", `The disk is full: ${message}`, "Free some space, then run the same step again.");
  }
  if (["EACCES", "EPERM", "EROFS"].includes(errnoOf(error) ?? "")) {
    return noVerdict("not-permitted", message, "Check that path's permissions, and that TMPDIR is a writable folder.");
  }
  if (process.env.JIT_REVIEW_DEBUG && error instanceof Error) console.error(error.stack);
  return noVerdict("unexpected", message, "Run the step again. With JIT_REVIEW_DEBUG=1 it shows where this arose.");
}
