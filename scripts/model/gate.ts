// The gate: from the agent's views of one catch, and the signals, to a judgement. No I/O.

import type { Signal } from "./signals.ts";

export const VIEWS = ["intent", "contract", "callers"] as const;
export const JUDGEMENTS = ["bug", "question", "unjudged", "intended"] as const;

export type Views = Partial<Record<(typeof VIEWS)[number], "bug" | "intended" | "unsure">>;
export type Judgement = (typeof JUDGEMENTS)[number];

export function gate(views: Views, signals: Signal[]): Judgement {
  const given = VIEWS.flatMap((name) => views[name] ?? []);
  const confident = given.filter((view) => view !== "unsure");
  const [said] = confident;
  if (given.length === 0) return "unjudged";
  if (!said || confident.some((view) => view !== said)) return "question";
  if (confident.length >= 2) return said;
  const challenged = signals.some((signal) => signal.points === (said === "bug" ? "noise" : "bug"));
  return given.length === 1 && !challenged ? said : "question";
}

export function missingViews(views: Views): string[] {
  return VIEWS.filter((name) => views[name] === undefined);
}
