// Reads the text that one Rust test binary prints. Stable Rust has no structured form of it.

import type { Exit } from "../../base/command.ts";
import { NO_TESTS } from "../../formats/failure.ts";
import { failedWith, interrupted } from "../../formats/outcomes.ts";
import type { Outcome } from "../../model/outcome.ts";

const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;.*?(?:finished in ([\d.]+)s)?$/gm;
const PANIC =
  /^thread '.*panicked at (.*?):\d+:\d+:\n([\s\S]*?)(?=\n(?:note: |stack backtrace:|\n|thread ')|$(?![\s\S]))/gm;

/** `source` is the test file's name, as it ends the path in a panic. */
export function libtestOutcome(output: string, source: string, exit: Exit): Outcome {
  const summary = [...output.matchAll(SUMMARY)].at(-1);
  if (!summary) {
    if (!/^running \d+ tests?$/m.test(output) && !exit.timedOut) {
      return { status: "absent", reason: "The test binary printed no results. Use Rust's own test harness." };
    }
    const cause = /has overflowed its stack|\((?:signal|exit status): [^)]*\)/.exec(output)?.[0];
    return interrupted({ ...exit, output }, "error", cause);
  }
  const [passed = 0, failed = 0, ignored = 0, seconds = 0] = summary.slice(1).map((count) => Number(count ?? 0));
  if (failed > 0) return failureIn(output, source);
  if (passed > 0) return { status: "passed", cases: passed, ms: Math.round(seconds * 1000) };
  return ignored > 0 ? { status: "skipped" } : NO_TESTS;
}

function failureIn(output: string, source: string): Outcome {
  const [, report = output] = output.split(/^---- .* stdout ----\n|^failures:\n(?= {4})/m);
  const unmet = /^note: ((?:test did not panic|panic did not contain)[\s\S]*)/m.exec(report)?.[1];
  if (unmet) return failedWith("assertion", unmet, report);
  const [, place, message] = [...report.matchAll(PANIC)].at(-1) ?? [];
  if (place === undefined || message === undefined) {
    return failedWith("error", /^Error: .*/m.exec(report)?.[0] ?? "The test failed", report);
  }
  const isOwn = place.replaceAll("\\", "/").endsWith(source);
  // `assert!` with a message of its own prints nothing else, so the test's own panics count unless Rust raised them.
  const isRaised = /^(called `|attempt to |index out of bounds|range (start|end) index)/.test(message);
  return failedWith(
    isOwn && !isRaised ? "assertion" : "error",
    isOwn ? message : `panicked in ${place}: ${message}`,
    report,
  );
}
