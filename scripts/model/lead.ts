// A lead is a difference between the sides that the scripts saw by running something. No I/O.

import { listed } from "../base/text.ts";
import type { ReplaySummary } from "./calls.ts";
import type { Check } from "./check.ts";
import type { Judgement } from "./gate.ts";
import type { Note } from "./note.ts";
import type { Answer, Risk } from "./plan.ts";
import type { Cost } from "./review.ts";
import type { TestResult } from "./verdict.ts";

export const LEAD_KINDS = ["suite", "old-test", "earlier", "replay", "probe", "api", "slower"] as const;
export type LeadKind = (typeof LEAD_KINDS)[number];

/** The fields that `--json` shows. */
export interface ShownLead {
  id: string;
  kind: LeadKind;
  /** As file:line. */
  location: string;
  summary: string;
  parent: string;
  diff: string;
  /** How an earlier review judged it. */
  judgement?: Judgement;
}

/** It has a promise or a fix when an earlier review remembered it with one. */
export interface Lead extends ShownLead, Pick<Risk, "promise" | "fix"> {
  /** Passes on the parent and fails on the diff. */
  check: Omit<Check, "name">;
  /** Equal for leads that go away when the same lines are undone. */
  cause?: string;
  /** The lead that speaks for this one. Its id stays valid, since it may have been shown before its cause was known. */
  sameAs?: string;
  /** Once it has been run as often as a test is. */
  result?: TestResult;
  /** What an earlier review was told of it. */
  answer?: Answer;
  /** For a check that is a probe: the same as a test of the project's framework, for `save`. */
  test?: { path: string; code: string };
}

export type NewLead = Omit<Lead, "id">;

export interface Leads {
  /** `quick` once the tests nearest to the change have run, and `all` when no more will come. */
  found?: "quick" | "all";
  leads: Lead[];
  /** How much of the project's suite ran on the diff. */
  suite?: "whole" | "related";
  /** Some of the calls by which the parent's tests reach the changed lines. `reaches` is the parent's file:line. */
  realCalls?: { call: string; test: string; reaches: string }[];
  replayed?: ReplaySummary;
  notes: Note[];
  cost?: Cost;
}

/** One lead a cause, without those that reruns did not bear out. */
export function standingLeads(leads: Lead[]): Lead[] {
  return leads
    .filter((lead) => !lead.sameAs && (lead.result?.verdict ?? "catching") === "catching")
    .map((lead) => {
      const others = leads.filter((each) => each.sameAs === lead.id).map((each) => each.check.path);
      return others.length > 0 ? { ...lead, summary: `${lead.summary}; so does ${listed(others, 3)}` } : lead;
    })
    .sort((one, other) => LEAD_KINDS.indexOf(one.kind) - LEAD_KINDS.indexOf(other.kind));
}

export function shownLead({ id, kind, location, summary, parent, diff, judgement }: Lead): ShownLead {
  return { id, kind, location, summary, parent, diff, judgement };
}

/** A text with its values taken out, so that differences of one make have one shape. */
export function shapeOf(text: string): string {
  return text
    .slice(0, 300)
    .replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, "''")
    .replace(/-?\d[\d.]*/g, "0")
    .replace(/(''|0)(, ?\1)+/g, "$1");
}
