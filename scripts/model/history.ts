// Each catch's state over time, and the events that changed it. No I/O.

import type { Cost, SuiteOnDiff } from "./review.ts";

export const STATES = ["needs_review", "confirmed", "fixed"] as const;
export type State = (typeof STATES)[number];

export interface HistoryEvent {
  at: string;
  name: string;
  /** Named for what happened; `dropped` means that a later verify no longer found the catch. */
  type: "confirmed" | "downgraded" | "fixed" | "inconclusive" | "dropped";
  detail: string;
}

export interface Tracked {
  name: string;
  state: State;
  /** A digest of the test, since an edited test is a new catch. */
  test: string;
  /** Digests of the user's files that it depends on, as they were when its state was last established. */
  files: Record<string, string>;
}

export interface History {
  catches: Tracked[];
  events: HistoryEvent[];
  recheck?: Cost;
  /** What the last `recheck` saw of the suite, and digests of the files that would outdate that. */
  workingTree?: { suite?: SuiteOnDiff; files: Record<string, string> };
}

export const NO_HISTORY: History = { catches: [], events: [] };

const event = (name: string, type: HistoryEvent["type"], detail: string): HistoryEvent => ({
  at: new Date().toISOString(),
  name,
  type,
  detail,
});

/** After `verify`: new catches are confirmed, and those already known keep their state. */
export function withCatches(history: History, found: Omit<Tracked, "state">[]): History {
  const events = history.catches
    .filter((known) => !found.some((each) => each.name === known.name))
    .map((known) => event(known.name, "dropped", "it is no longer a catching test of the plan"));
  const catches = found.map((each): Tracked => {
    const known = history.catches.find(({ name, test }) => name === each.name && test === each.test);
    if (!known)
      events.push(event(each.name, "confirmed", "fails on the diff, and passes on the parent or with its fix"));
    return known ?? { ...each, state: "confirmed" };
  });
  return { ...history, catches, events: [...history.events, ...events] };
}

/** Downgrades each catch whose files differ from `now`. Returns the same object when none does. */
export function withDowngrades(history: History, now: Record<string, string>): History {
  const events: HistoryEvent[] = [];
  const catches = history.catches.map((each): Tracked => {
    const changed = Object.keys(each.files).filter((path) => now[path] !== each.files[path]);
    if (each.state === "needs_review" || changed.length === 0) return each;
    events.push(event(each.name, "downgraded", `${changed.join(", ")} changed after it was ${each.state}`));
    return { ...each, state: "needs_review" };
  });
  return events.length ? { ...history, catches, events: [...history.events, ...events] } : history;
}

export function withRecheck(
  history: History,
  name: string,
  state: State,
  detail: string,
  now: Record<string, string>,
): History {
  const refreshed = (files: Tracked["files"]): Tracked["files"] =>
    Object.fromEntries(Object.keys(files).map((path) => [path, now[path] ?? ""]));
  return {
    ...history,
    catches: history.catches.map((each) =>
      each.name === name ? { ...each, state, files: refreshed(each.files) } : each,
    ),
    events: [...history.events, event(name, state === "needs_review" ? "inconclusive" : state, detail)],
  };
}

export function watchedFiles(history: History): string[] {
  return [...new Set(history.catches.flatMap((each) => Object.keys(each.files)))];
}
