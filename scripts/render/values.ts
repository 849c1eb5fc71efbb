// Two sides' values as short text: the fields that differ, or the two whole values one above the other.

import { printable } from "../base/text.ts";
import type { ShownLead } from "../model/lead.ts";

const MAX_FIELDS = 6;
const SHORT = 40;

/** `width` is the room for each side. */
export function valueLines(
  { parent, diff, fields }: Pick<ShownLead, "parent" | "diff" | "fields">,
  width: number,
): string[] {
  if (!fields) return sideBySide(parent, diff, width).map((value, at) => `    ${at ? "diff:  " : "parent:"} ${value}`);
  const shown = fields.slice(0, Math.min(MAX_FIELDS, Math.ceil(width / SHORT)));
  const room = Math.max(SHORT, Math.floor(width / shown.length));
  return [
    ...shown.map((each) => `    ${each.path || "value"}: ${sideBySide(each.parent, each.diff, room).join(" → ")}`),
    ...(fields.length > shown.length ? [`    and ${fields.length - shown.length} more`] : []),
  ];
}

/** Two long values are both shown from shortly before they part. */
function sideBySide(parent: string, diff: string, width: number): string[] {
  let common = 0;
  while (common < parent.length && parent[common] === diff[common]) common++;
  const from = Math.max(parent.length, diff.length) > width ? Math.max(0, common - (width >> 2)) : 0;
  return [parent, diff].map((text) => cut(text, from, width));
}

export function cut(text: string, from: number, width: number): string {
  const part = printable(text.slice(from, from + width)).replaceAll("\n", "\\n");
  return `${from > 0 ? "…" : ""}${part}${from + width < text.length ? "…" : ""}`;
}
