// The outcomes of sudden ends and compile errors.

import type { Exit } from "../base/command.ts";
import type { Failure, Outcome } from "../model/outcome.ts";
import { MAX_DETAIL, oneLine } from "./failure.ts";

export function failedWith(kind: Failure["kind"], message: string, detail: string): Outcome {
  return { status: "failed", failure: { kind, message: oneLine(message), detail: detail.slice(0, MAX_DETAIL) } };
}

/** For a test that was under way when its process ended or ran out of time. */
export function interrupted(
  exit: Pick<Exit, "output" | "timedOut" | "ms">,
  kind: Failure["kind"] = "error",
  cause: string = "",
): Outcome {
  const detail = exit.output.slice(-MAX_DETAIL);
  if (exit.timedOut) return failedWith("timeout", `timed out after ${Math.round(exit.ms / 1000)} s`, detail);
  return failedWith(kind, `The process ended before the test finished${cause && `: ${cause}`}`, detail);
}

export const endedEarly = (code: Exit["code"], output: string): Outcome =>
  interrupted({ output, timedOut: false, ms: 0 }, "error", code === null ? "" : `exit code ${code}`);

/** For a run that never came to a test. The reason is the first line that looks like one, or else the last line. */
export function neverRan(exit: Exit, sign: RegExp = /^\W*error\b.*/im): Outcome {
  if (exit.timedOut) return { status: "absent", reason: "The time ran out before any test started." };
  const said = sign.exec(exit.output)?.[0] ?? exit.output.trim().split("\n").at(-1) ?? "";
  return { status: "absent", reason: `The runner stopped before it ran the file: ${oneLine(said, 400)}` };
}

export interface CompileError {
  /** From the tree's root. */
  file: string;
  message: string;
  /** Whether the file is a test, and so is not needed by other tests. */
  inTest: boolean;
}

/**
 * An error in production code fails every file, and one in a requested file fails that file alone. When one of the
 * project's own tests does not compile, nothing has been learnt about the requested files.
 */
export function blame(errors: CompileError[], files: string[], batch: string[], detail: string): Map<string, Outcome> {
  const describe = ({ file, message }: CompileError): string => `${file}: ${message}`;
  const shared = errors.find(({ file, inTest }) => !inTest && !batch.includes(file));
  const inBatch = errors.some(({ file }) => batch.includes(file));
  const outcomes = new Map<string, Outcome>();
  for (const file of files) {
    const cause = shared ?? errors.find((error) => error.file === file);
    // Two generated files may declare one name.
    const isClash =
      !shared && batch.length > 1 && /redeclar|already declared|duplicate class/i.test(cause?.message ?? "");
    if (cause && !isClash) outcomes.set(file, failedWith("load", describe(cause), detail));
    else if (!inBatch && errors[0]) {
      const reason = `One of the project's own tests does not compile, so this one cannot run: ${describe(errors[0])}`;
      outcomes.set(file, { status: "absent", reason: oneLine(reason) });
    }
  }
  return outcomes;
}
