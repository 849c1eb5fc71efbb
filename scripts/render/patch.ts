// As much of the patch as there is room for: the source first and the riskiest first, then its functions whole, then the other files.

import { clip, fenced, oneLine } from "../base/text.ts";
import type { Patch } from "../evidence/brief/patches.ts";

const ROOM_FOR_WORDS = 500;
const LEAST_PART = 1500;

/**
 * Which files get which form, in the order in which room is given out. An agent fetches the docs and tests that were
 * left out, so they get what room remains. Any other long file, such as a lockfile, is not worth its reading.
 */
const TURNS: [role: Patch["role"], form: number, most?: number][] = [
  ["source", 0],
  ["changelog", 0, 4000],
  ["source", 1],
  ["source", 2],
  ["test", 0, 3000],
  ["doc", 0, 1500],
  ["other", 0, 1500],
  ["source", 3],
  ["changelog", 0],
  ["doc", 0],
  ["test", 0],
  ["test", 1, 3000],
  ["doc", 1, 1500],
  ["other", 1, 1500],
];

/** The room that the changed lines of source need. */
export function leastRoom(patches: Patch[]): number {
  return patches.reduce(
    (sum, { role, forms }) => sum + (role === "source" ? `${forms[0]}\n`.length : 0),
    ROOM_FOR_WORDS,
  );
}

export function renderPatch(patches: Patch[], maxCharacters: number): string {
  const shown = new Map<Patch, string>();
  let room = maxCharacters - ROOM_FOR_WORDS;
  for (const [role, form, most = Infinity] of TURNS) {
    for (const patch of patches.filter((each) => each.role === role)) {
      const whole = patch.forms[form];
      // The main file is worth more than the small ones that would fit in its place.
      const text = role === "source" && form === 0 ? firstLines(whole ?? "", room) : whole;
      const cost = (text?.length ?? Number.POSITIVE_INFINITY) - (shown.get(patch)?.length ?? -1);
      if (text === undefined || cost > room || text.length > most) continue;
      shown.set(patch, text);
      room -= cost;
    }
  }
  const inOrder = patches.toSorted((one, other) => Number(other.role === "source") - Number(one.role === "source"));
  const texts = inOrder.flatMap((patch) => shown.get(patch) ?? []);
  const left = patches.flatMap((patch) =>
    patch.forms.includes(shown.get(patch) ?? "") ? [] : `${shown.has(patch) ? "the rest of " : ""}${patch.path}`,
  );
  const isWhole = patches.every((patch) => patch.role !== "source" || shown.get(patch) === patch.forms[3]);
  return [
    texts.length > 0 &&
      `The patch${isWhole ? ", with each changed function whole" : ""}:\n${fenced(texts.join("\n"), "diff")}`,
    left.length > 0 && `Too long to show here, and so only in diff.patch: ${clip(oneLine(left.join(", ")), 300)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Undefined where too little would be left to be worth reading. */
function firstLines(text: string, room: number): string | undefined {
  if (text.length < room) return text;
  return room > LEAST_PART ? text.slice(0, text.lastIndexOf("\n", room - 2)) : undefined;
}
