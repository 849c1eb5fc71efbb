// Reads the events that the reporters in assets/ record, one JSON object a line.

import { join } from "node:path";
import { parseJson, readText } from "../base/read.ts";
import type { Outcome } from "../model/outcome.ts";
import { failed, outcomeOf, type TestResult, type Thrown } from "./failure.ts";
import { endedEarly } from "./outcomes.ts";

export type Event = { /** Absolute, where one process runs several files. */ file?: string } & (
  | ({ event: "case"; echo?: boolean } & TestResult)
  | { event: "crash"; error: Thrown }
  | { event: "exit"; code: number; stack: string }
  | { event: "start" | "end" | "finished" }
);

export function readEvents(path: string): Event[] {
  return (readText(path) ?? "").split("\n").flatMap((line) => {
    // A kill can cut the last line short.
    const event = parseJson<Event | null>(line);
    return typeof event?.event === "string" ? [event] : [];
  });
}

/** The cases among the events, with those that only echo another failure last. */
export function casesIn(events: Event[]): TestResult[] {
  const cases = events.filter((each) => each.event === "case");
  return [...cases.filter(({ echo }) => !echo), ...cases.filter(({ echo }) => echo)];
}

/** The outcome of one file's events when they reach its end or a failure. */
export function finishedOutcome(events: Event[]): Outcome | undefined {
  const outcome = outcomeOf(casesIn(events));
  return outcome.status === "failed" || events.some(({ event }) => event === "end") ? outcome : undefined;
}

/** The outcome that an uncaught error or a call of `process.exit` gives, if there was one. */
export function interruption(events: Event[], started: boolean): Outcome | undefined {
  const found = events.find((each) => each.event === "crash" || each.event === "exit");
  if (found?.event === "crash") return failed({ ...found.error, ...(!started && { kind: "load" }) });
  return found?.event === "exit" ? endedEarly(found.code, found.stack) : undefined;
}

/** The outcomes of files that one process ran. `uncollected` is for a file that a finished run never mentions. */
export function outcomesByFile(
  path: string,
  { context, files }: { context: { tree: string }; files: string[] },
  uncollected?: Outcome,
): Map<string, Outcome> {
  const events = readEvents(path);
  const outcomes = new Map<string, Outcome>();
  const paths = files.map((file) => join(context.tree, file));
  const mishaps = events.filter(
    (each) => each.event === "crash" || (each.event === "case" && each.status === "failed"),
  );
  const stray = mishaps.filter(({ file }) => !file);
  // A failure that names no file may be any file's doing.
  if (stray.length > 0 && files.length > 1) return outcomes;
  for (const [at, file] of files.entries()) {
    const own = [...events.filter((each) => each.file === paths[at]), ...stray];
    const crashes = own.filter(({ event }) => event === "crash");
    const finished = finishedOutcome(own);
    const unseen = own.length === 0 && events.some(({ event }) => event === "finished");
    const outcome = finished?.status === "failed" ? finished : (interruption(crashes, true) ?? finished);
    if (outcome) outcomes.set(file, outcome);
    else if (unseen && uncollected) outcomes.set(file, uncollected);
  }
  return outcomes;
}
