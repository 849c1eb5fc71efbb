// A lead is a difference between the sides that the scripts saw by running something. No I/O.

import { listed } from "../base/text.ts";
import type { ReplaySummary } from "./calls.ts";
import { type Check, fileOf } from "./check.ts";
import type { ShownField } from "./difference.ts";
import type { Judgement } from "./gate.ts";
import type { Note } from "./note.ts";
import type { Judged, Risk } from "./plan.ts";
import type { Cost, SuiteOnDiff } from "./review.ts";
import type { TestResult } from "./verdict.ts";

export const LEAD_KINDS = ["suite", "old-test", "earlier", "replay", "probe", "api", "slower"] as const;
export type LeadKind = (typeof LEAD_KINDS)[number];

/** By undoing that part of the diff, from a failure's stack, on the agent's word, or by what is likeliest. */
export const LOCATED_BY = ["undoing", "stack", "plan", "guess"] as const;

export interface Place {
  /** As file:line. */
  location: string;
  locatedBy: (typeof LOCATED_BY)[number];
  /** The line is only the first of several that may be to blame, so text leaves it out. */
  fileOnly?: boolean;
}

/** The fields that `--json` shows. */
export interface ShownLead extends Place {
  id: string;
  kind: LeadKind;
  summary: string;
  parent: string;
  diff: string;
  /** The fields or lines in which the two values differ, unless they differ as a whole. */
  fields?: ShownField[];
  /** False until it has had all its runs. */
  confirmed: boolean;
  /** How an earlier review judged it. */
  judgement?: Judgement;
}

/** It has a promise or a fix when an earlier review remembered it with one. */
export interface Lead extends Omit<ShownLead, "confirmed">, Pick<Risk, "promise" | "fix"> {
  /** Passes on the parent and fails on the diff. */
  check: Check;
  /** Equal for leads that go away when the same lines are undone. */
  cause?: string;
  /** The lead that speaks for this one. Its id stays valid, since it may have been shown before its cause was known. */
  sameAs?: string;
  /** Once it has had all its runs. */
  result?: TestResult;
  /** What an earlier review was told of the same check with the same values. */
  answer?: Judged;
  /** For a check that is a case: the same as a test of the project's framework, for `save`. */
  test?: { path: string; code: string };
}

export type NewLead = Omit<Lead, "id">;

export interface Leads {
  /** `quick` once the tests nearest to the change have run, and `all` when no more will come. */
  found?: "quick" | "all";
  leads: Lead[];
  /** The project's test files that ran on the diff by name. */
  related?: string[];
  /** Once the whole command has run on the diff. */
  suite?: SuiteOnDiff;
  /** Some of the calls by which the parent's tests reach the changed lines. `reaches` is the parent's file:line. */
  realCalls?: { call: string; test: string; reaches: string }[];
  replayed?: ReplaySummary;
  notes: Note[];
  cost?: Cost;
  /** How long each source searched, without its waits for a turn. */
  msBySource?: Partial<Record<LeadKind, number>>;
}

/** Its reruns did not bear it out. One that flips only on the diff is still a difference. */
export const isWithdrawn = ({ result }: Lead): boolean =>
  result !== undefined && result.verdict !== "catching" && !result.possibleRace;

/** Those that are not withdrawn, and that no other speaks for. */
export function currentLeads(leads: Lead[]): Lead[] {
  return leads
    .filter((lead) => !lead.sameAs && !isWithdrawn(lead))
    .map((lead) => {
      const others = leads.filter(({ sameAs, check }) => sameAs === lead.id && !("script" in check));
      const files = listed(
        others.map(({ check }) => fileOf(check)),
        3,
      );
      const flips = lead.result?.possibleRace ? ", but only now and then" : "";
      return { ...lead, summary: `${lead.summary}${flips}${files && `; so does ${files}`}` };
    })
    .sort((one, other) => LEAD_KINDS.indexOf(one.kind) - LEAD_KINDS.indexOf(other.kind));
}

export function shownLead(lead: Lead): ShownLead {
  const { id, kind, location, locatedBy, fileOnly, summary, parent, diff, fields, judgement, result } = lead;
  return {
    id,
    kind,
    location,
    locatedBy,
    fileOnly,
    summary,
    parent,
    diff,
    fields,
    confirmed: Boolean(result),
    judgement,
  };
}

/** A text with its values taken out, so that differences of one make have one shape. */
export function shapeOf(text: string): string {
  return text
    .slice(0, 300)
    .replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, "''")
    .replace(/-?\d[\d.]*/g, "0")
    .replace(/(''|0)(, ?\1)+/g, "$1");
}
