// As much of the patch as there is room for: the source first and the riskiest first, then its functions whole, then the other files.

import { clip, fenced, oneLine } from "../base/text.ts";
import type { Patch } from "../evidence/brief/patches.ts";

const ROOM_FOR_WORDS = 800;
const LEAST_PART = 700;

/**
 * Which files get which form, and at most how much of it, in the order in which room is given out. Tests show what the
 * author meant and how the code is called, so their first lines come before the wider forms of the source.
 */
const TURNS: [role: Patch["role"], form: number, most?: number][] = [
  ["source", 0],
  ["changelog", 0, 4000],
  ["source", 1],
  ["test", 0, 1200],
  ["source", 2],
  ["test", 0, 3000],
  ["doc", 0, 1500],
  ["other", 0, 1500],
  ["source", 3],
  ["changelog", 0],
  ["doc", 0],
  ["test", 0],
  ["test", 1],
];

/** The room that the changed lines of source need. */
export function leastRoom(patches: Patch[]): number {
  return patches.reduce(
    (sum, { role, forms }) => sum + (role === "source" ? `${forms[0]}\n`.length : 0),
    ROOM_FOR_WORDS,
  );
}

/** `left` are those that are not shown whole, and `elsewhere` is the file that has them. */
export function renderPatch(
  patches: Patch[],
  maxCharacters: number,
  elsewhere: string,
): { text: string; left: Patch[] } {
  const shown = new Map<Patch, string>();
  let room = maxCharacters - ROOM_FOR_WORDS;
  for (const [role, form, most = Infinity] of TURNS) {
    for (const patch of patches.filter((each) => each.role === role)) {
      const [whole = "", had = ""] = [patch.forms[form], shown.get(patch)];
      const fits = Math.min(most, room + had.length - 1);
      // The start of the main file is worth more than the small ones that would fit in its place.
      const mayBeCut = form === 0 && (role === "source" || role === "test") && fits > LEAST_PART;
      if (whole.length > fits && !mayBeCut) continue;
      const text = whole.length > fits ? `${whole.slice(0, whole.lastIndexOf("\n", fits - 2))}\n…` : whole;
      shown.set(patch, text);
      room -= text.length - had.length + (had ? 0 : 1);
    }
  }
  const inOrder = patches.toSorted((one, other) => Number(other.role === "source") - Number(one.role === "source"));
  const texts = inOrder.flatMap((patch) => shown.get(patch) ?? []);
  const left = inOrder.filter((patch) => !patch.forms.includes(shown.get(patch) ?? ""));
  const names = left.map((patch) => `${shown.has(patch) ? "the rest of " : ""}${patch.path}`);
  const isWhole = patches.every((patch) => patch.role !== "source" || shown.get(patch) === patch.forms[3]);
  const text = [
    texts.length > 0 &&
      `The patch${isWhole ? ", with each changed function whole" : ""} (lines are numbered as on the diff):\n${fenced(texts.join("\n"))}`,
    left.length > 0 && `Too long to show here, and so in ${elsewhere}: ${clip(oneLine(names.join(", ")), 300)}`,
    left.length > 0 &&
      (left[0]?.role === "source" ? "View that file whole." : "That is no source: spend no call on it."),
  ]
    .filter(Boolean)
    .join("\n");
  return { text, left };
}
