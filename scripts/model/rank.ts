// Groups catches by cause, and orders the groups by severity × uniqueness. No I/O.

import { JUDGEMENTS, type Judgement } from "./gate.ts";
import type { Severity } from "./plan.ts";
import type { Signal } from "./signals.ts";

const WEIGHT: Record<Severity, number> = { high: 3, medium: 2, low: 1 };

export interface Rankable {
  name: string;
  severity: Severity;
  failure: { message: string };
  cause?: string;
  promise?: object;
  isOld?: boolean;
  /** The first of the leads that its risk cites together. */
  citedWith?: string;
  judgement: Judgement;
  signals: Signal[];
}

export interface Group<T> {
  /** Speaks for the group: the gravest judgement, then the most severe test, then the lead that is cited first. */
  lead: T;
  members: T[];
  rank: number;
}

const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();
const lean = (each: Rankable): number =>
  each.signals.reduce((sum, signal) => sum + (signal.points === "bug" ? 1 : -1), 0);
const gravity = (each: Rankable): number => JUDGEMENTS.indexOf(each.judgement);

export function groupAndRank<T extends Rankable>(catches: T[]): Group<T>[] {
  const rankOf = (each: T): number =>
    WEIGHT[each.severity] /
    catches.filter((other) => squeeze(other.failure.message) === squeeze(each.failure.message)).length;
  const tieBreak = (a: T, b: T): number => gravity(a) - gravity(b) || lean(b) - lean(a) || (a.name < b.name ? -1 : 1);
  const byCause = new Map<string, T[]>();
  for (const each of catches) {
    // An intended catch never joins one that is not, nor a regression a bug in new code: that would hide one.
    const shared = each.citedWith
      ? `risk ${each.citedWith}`
      : each.cause && `cause ${squeeze(each.cause).toLowerCase()}`;
    const key = shared
      ? `${each.judgement === "intended"} ${Boolean(each.promise)} ${Boolean(each.isOld)} ${shared}`
      : `own ${each.name}`;
    byCause.set(key, [...(byCause.get(key) ?? []), each]);
  }
  return [...byCause.values()]
    .map((group) => {
      const members = group.toSorted(
        (a, b) =>
          gravity(a) - gravity(b) ||
          WEIGHT[b.severity] - WEIGHT[a.severity] ||
          (a.citedWith ? 0 : rankOf(b) - rankOf(a) || tieBreak(a, b)),
      );
      return { lead: members[0] as T, members, rank: Math.max(...members.map(rankOf)) };
    })
    .sort((a, b) => b.rank - a.rank || tieBreak(a.lead, b.lead));
}
