// Leads as short text, with both sides' values.

import { clip, count, oneLine, stepCommand } from "../base/text.ts";
import type { Leads, ShownLead } from "../model/lead.ts";
import { sideBySide } from "./probe.ts";

const ROOM = 4500;
const MAX_SHOWN = 15;

/** Empty when there are none. */
export function renderLeads(leads: ShownLead[], heading: string = "Leads, seen by running both sides"): string {
  if (leads.length === 0) return "";
  const shown = leads.slice(0, MAX_SHOWN);
  const width = Math.min(500, Math.floor(ROOM / shown.length / 3));
  return [
    `${heading} (a risk with \`lead: ID\` needs no test):`,
    ...shown.flatMap(({ id, location, summary, parent, diff, judgement }) => [
      `- ${id} at ${oneLine(location)}: ${clip(oneLine(summary), width)}${judgement ? ` [judged before: ${judgement}]` : ""}`,
      ...sideBySide(oneLine(parent), oneLine(diff), width),
    ]),
    ...(leads.length > shown.length ? [`- and ${leads.length - shown.length} more; --json lists them`] : []),
  ].join("\n");
}

export function renderRealCalls({ realCalls = [], replayed }: Leads, room: number): string {
  const lines = realCalls.map(({ call, test, reaches }) => `- ${clip(call, room / 4)} in ${test} reaches ${reaches}`);
  const shown = lines.filter((_, at) => lines.slice(0, at + 1).join("\n").length <= room);
  return [
    ...(shown.length > 0 ? ["Real calls that reach the change (lines are the parent's):", ...shown] : []),
    ...(replayed ? [`Replay found ${replayWords(replayed)}.`] : []),
  ].join("\n");
}

export function replayWords({ calls, differences }: NonNullable<Leads["replayed"]>): string {
  if (calls === 0) return "no call to compare: it needs tests that reach the change with plain data, and write nothing";
  return `${differences > 0 ? "differences among" : "no difference in"} ${count(calls, "call")}, recorded from the project's tests or varied from those`;
}

export const verifyCommand = (folder: string): string => stepCommand("verify", folder, "--early", "--plan", "-");
