// Varies recorded calls, and makes them smaller. The same calls and lines always give the same variations.

import type { CallSequence, Phrase, RecordedCall, Value } from "./calls.ts";
import { codeOf, labelOf } from "./calls.ts";

/** How a language writes the values that have no JSON in common. */
export interface Words {
  truths: [string, string];
  nothing: string;
}

/** A value within a call, and the way to make the call with another in its place. */
interface Slot {
  /** Equal for the same argument, field or item of the same function. */
  place: string;
  value: Value;
  put(value: Value): RecordedCall[];
}

const TRIES = { least: 1600, aCall: 400, most: 8000 };
const LONGEST_LABEL = 2000;
const ODD_TEXTS = ["", " ", "\n", "0", "-", ".", "/", "A", "é", "ß", "日本", "😀"];
const SHARED: Phrase = { open: "shared" };
const TOKEN = /\p{L}+|\d+|./gsu;
/** Only where the replaced lines spoke of absent values or defaults is one tried. Elsewhere it is a caller's mistake. */
const MINDS_ABSENCE = /\b(null|undefined|None|or|if not)\b|\?[?.]|\|\||\(!\w|\.get\(|[({,] ?\w+(: \w+)? ?= ?[^=>]/;

function slotsOf(steps: RecordedCall[]): Slot[] {
  const within = (slot: Slot): Slot[] => {
    const { place, value, put } = slot;
    if (typeof value !== "object") return [slot];
    const { items = [], kind, open } = value;
    const inner = items.flatMap((item, at) =>
      within({
        place: `${place} ${kind === "named" ? open : kind || isNamed(item) ? "" : at}`,
        value: item,
        put: (other) => put({ ...value, items: items.with(at, other) }),
      }),
    );
    return kind === "named" ? inner : [slot, ...inner];
  };
  return steps.flatMap((step, at) =>
    within({
      place: step.callee.replace(/^\w+\d\./, "."),
      value: { open: "", items: step.args },
      put: (args) => steps.with(at, { ...step, args: (args as Phrase).items ?? [] }),
    }),
  );
}

const isNamed = (value: Value): value is Phrase => typeof value === "object" && value.kind === "named";
const isArguments = ({ open, items }: Phrase): boolean => open === "" && items !== undefined;

/** `lines` are the changed ones with a few around them, on both sides. `replaced` are those that only the parent has. */
export function variationsOf(cases: CallSequence[], lines: string, replaced: string, words: Words): CallSequence[] {
  const mindsAbsence = MINDS_ABSENCE.test(replaced);
  let seed = 1;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % Math.max(1, limit);
  };
  const pick = <T>(items: T[]): T => items[below(items.length)] as T;
  const oneOf = <T>(...makers: (() => T)[]): T => pick(makers)();

  const numbers = [...new Set(lines.match(/(?<![\w.])\d[\d_]{0,9}(\.\d+)?/g))].map((each) => +each.replaceAll("_", ""));
  const quoted = [...lines.matchAll(/(["'`])((?:\\.|(?!\1).){1,40}?)\1|[ (]\/((?:\\.|[^/\s]){1,80})\//g)];
  const texts = quoted.flatMap(([, , text, pattern = ""]) => [
    ...(text ? [text] : []),
    ...((text ?? pattern).match(/\W/g) ?? []),
  ]);
  const parts = new Map<string, Value[]>();
  for (const { place, value } of cases.flatMap(({ steps }) => slotsOf(steps)))
    parts.get(place)?.push(value) ?? parts.set(place, [value]);

  // A whole number may be a count, so it stays whole.
  const number = (old: number): number =>
    oneOf(
      () => (Number.isInteger(old) ? Math.round : Number)(pick(numbers) ?? old) + pick([0, 0, 1, -1]),
      () => pick([0, 1, 2, -1, -old, old + 1, old - 1, old * 2, old * 10, old * 1000]),
      () => below(Math.ceil(Math.abs(old)) * 2 + 3) + (Number.isInteger(old) ? 0 : pick([0.5, 0.25, 0.005])),
    );
  const text = (old: string, other: Value): string => {
    const [own, foreign] = [old, `${typeof other === "string" ? other : old}`].map((each) => [
      ...(each.match(TOKEN) ?? []),
    ]) as [string[], string[]];
    const [at, from] = [
      pick([0, own.length, below(own.length), below(own.length), below(own.length)]),
      below(foreign.length),
    ];
    const piece = (): string =>
      pick([pick(texts) ?? "", pick(ODD_TEXTS), foreign.slice(from, from + 1 + below(4)).join("")]);
    const digits = pick([...own.keys()].filter((each) => /^\d{1,9}$/.test(own[each] ?? "")));
    const renumbered = (): string =>
      String(Math.abs(Math.trunc(number(Number(own[digits]))))).padStart(own[digits]?.length ?? 0, "0");
    return oneOf(
      () => pick([piece(), "", old + old, old.repeat(10), old.toUpperCase(), old.toLowerCase()]),
      () => own.toSpliced(at, below(2), piece()).join(""),
      () => own.toSpliced(at, 1 + below(3)).join(""),
      () => own.toSpliced(at, 0, ...own.slice(at, at + 1 + below(4))).join(""),
      () => [...own.slice(0, at), ...foreign.slice(from)].join(""),
      () => (digits === undefined ? own.toSpliced(at, 0, piece()) : own.with(digits, renumbered())).join(""),
    );
  };
  const phrase = (old: Phrase, other: Value): Value => {
    const { items = [], kind, open } = old;
    if (words.truths.includes(open)) return { open: words.truths.find((each) => each !== open) ?? open };
    const foreign = (typeof other === "object" && other.items) || [];
    const fresh = foreign.filter(
      (one) => isNamed(one) && !items.some((each) => isNamed(each) && each.open === one.open),
    );
    const fewer = items.toSpliced(kind ? below(items.length) : -1, 1);
    const more = [...items, ...(fresh.length > 0 ? [pick(fresh)] : [])];
    if (kind === "table" || isArguments(old)) {
      const mayLack = mindsAbsence || foreign.length < items.length || (!kind && isNamed(items.at(-1) ?? ""));
      return { ...old, items: pick([mayLack ? fewer : more, more]) };
    }
    if (kind !== "list") return other;
    const longer = items.toSpliced(below(items.length + 1), 0, ...[pick([...items, ...foreign]) ?? []].flat());
    return {
      ...old,
      items: pick([
        [],
        fewer,
        longer,
        longer,
        items.toReversed(),
        Array(pick([2, 4, 11]))
          .fill(items)
          .flat(),
      ]),
    };
  };
  const usedTwice = (steps: RecordedCall[], shared: Phrase): RecordedCall[] | undefined => {
    const isAlike = ({ value }: Slot): boolean =>
      typeof value === "object" && value.open === shared.open && !codeOf(value).includes(SHARED.open);
    const twice = steps[0]?.name === SHARED.open ? undefined : pick(slotsOf(steps).filter(isAlike))?.put(SHARED);
    return twice && [{ name: SHARED.open, callee: "", args: [shared] }, ...twice];
  };
  const vary = (steps: RecordedCall[]): RecordedCall[] => {
    const at = below(steps.length);
    if (steps.length > 1 && below(5) === 0 && !steps[at]?.name)
      return pick([
        steps.toSpliced(at, 1),
        steps.toSpliced(at + below(steps.length - at), 0, steps[at] as RecordedCall),
      ]);
    const slots = slotsOf(steps);
    const { place, value, put } = pick(slots);
    const other = pick(parts.get(place) ?? [value]);
    if (below(6) === 0) return put(other);
    if (typeof value === "object" && isArguments(value)) return put(phrase(value, other));
    if (below(15) === 0 && mindsAbsence) return put({ open: words.nothing });
    if (typeof value === "object" && value.kind && below(6) === 0) return usedTwice(put(SHARED), value) ?? steps;
    if (typeof value === "object") return put(phrase(value, other));
    // Code often turns on two values being equal.
    const peer = pick(slots.filter((each) => typeof each.value === typeof value)).value;
    if (below(8) === 0) return put(peer);
    return put(typeof value === "number" ? number(value) : text(value, other));
  };

  const found = new Map<string, CallSequence | undefined>(cases.map((each) => [labelOf(each), undefined]));
  for (let tried = 0; tried < Math.min(TRIES.most, TRIES.least + cases.length * TRIES.aCall); tried++) {
    const varied = { ...(cases[tried % cases.length] as CallSequence), isVaried: true };
    for (let changes = pick([1, 1, 1, 2, 2, 3]); changes > 0; changes--) varied.steps = vary(varied.steps);
    const label = labelOf(varied);
    if (!found.has(label) && label.length <= LONGEST_LABEL) found.set(label, varied);
  }
  return [...found.values()].flatMap((each) => each ?? []);
}

/** The call with one step, or some items or some text, left out. */
export function smallerThan(found: CallSequence): CallSequence[] {
  const cuts = <T>(items: T[]): T[][] =>
    [...new Set([1, 2, 4, 8, 16].map((share) => Math.ceil(items.length / share)))].flatMap((size) =>
      [...items.keys()].filter((at) => at % size === 0).map((at) => items.toSpliced(at, size)),
    );
  const { steps } = found;
  const shorter = steps.slice(0, -1).flatMap((step, at) => (step.name ? [] : [steps.toSpliced(at, 1)]));
  const simpler = slotsOf(steps).flatMap(({ value, put }) => {
    if (typeof value === "string") return cuts(value.match(TOKEN) ?? []).map((each) => put(each.join("")));
    if (typeof value !== "object" || value.kind !== "list") return [];
    return cuts(value.items ?? []).map((items) => put({ ...value, items }));
  });
  return [...shorter, ...simpler].map((each) => ({ ...found, steps: each, isVaried: true }));
}
