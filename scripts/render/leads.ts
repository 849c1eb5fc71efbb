// Leads as short text, with both sides' values.

import { clip, oneLine, stepCommand } from "../base/text.ts";
import type { Place, ShownLead } from "../model/lead.ts";
import { valueLines } from "./values.ts";

const MAX_SHOWN = 60;
/** What a lead needs at least. */
const LEAD_ROOM = 300;
const WIDEST = 700;
const WIDTHS = [WIDEST, 500, 350, 250, 180, 130];

export function placeWords({ location, locatedBy, fileOnly }: Place): string {
  if (locatedBy !== "guess") return `at ${location}`;
  return fileOnly ? `probably in ${location.replace(/:\d+$/, "")}` : `probably at ${location}`;
}

/** Empty when there are none. */
export function renderLeads(
  leads: ShownLead[],
  heading: string = "Leads, seen by running both sides (a risk with `lead: ID` needs no test):",
  room: number = 4500,
): string {
  if (leads.length === 0) return "";
  const shown = leads.slice(0, Math.min(MAX_SHOWN, room / LEAD_ROOM));
  const isPending = leads.some(({ confirmed }) => !confirmed);
  const textAt = (width: number): string =>
    [
      `${heading}${isPending ? " Those marked ? are not yet proven." : ""}`,
      ...shown.flatMap((lead) => [
        `- ${lead.id}${lead.confirmed ? "" : " ?"} ${oneLine(placeWords(lead))}: ${clip(oneLine(lead.summary), width)}${lead.judgement ? ` [judged before: ${lead.judgement}]` : ""}`,
        ...valueLines(lead, width),
      ]),
      ...(leads.length > shown.length ? [`- and ${leads.length - shown.length} more; --json lists them`] : []),
    ].join("\n");
  // Short values leave their room to the long ones.
  const share = Math.min(WIDEST, Math.floor(room / shown.length / 3));
  return textAt(WIDTHS.find((width) => width > share && textAt(width).length <= room) ?? share);
}

export const verifyCommand = (folder: string): string =>
  stepCommand("verify", folder, "--early", "--wait", "--plan", "-");
