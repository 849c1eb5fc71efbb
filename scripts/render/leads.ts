// Leads as short text, with both sides' values.

import { clip, oneLine, stepCommand } from "../base/text.ts";
import type { ShownLead } from "../model/lead.ts";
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

export const verifyCommand = (folder: string): string => stepCommand("verify", folder, "--early", "--plan", "-");
