// A recorded call, as pieces of source code in its own language. So one piece of code varies and prints those of all.

/** Strings and numbers are written alike in every language that records. */
export type Value = string | number | Phrase;

/** Reads `open`, the items with commas between them, then `close`. */
export interface Phrase {
  open: string;
  items?: Value[];
  close?: string;
  /** A `list` or a `table` may gain and lose items. A `named` one is an entry of a table, or a keyword argument. */
  kind?: "list" | "table" | "named";
  uses?: Import;
}

export type Import = [module: string, name: string, local: string];

export interface RecordedCall {
  /** Such as `fee`, `new Cart` or `cart1.add`. Empty for a step that only names its argument. */
  callee: string;
  args: Value[];
  /** The variable by which later steps use its result. */
  name?: string;
  awaits?: boolean;
  uses?: Import;
  /** Whether it entered a block around changed lines. */
  isMarked?: boolean;
  /** What it used that may leave the process, such as `fs.rmSync`. */
  effect?: string;
}

export interface CallSequence {
  /** The call, after those that made and used its objects. */
  steps: RecordedCall[];
  /** The test file that made it. */
  test: string;
  /** The blocks around changed lines that it entered, as the parent's file:line. */
  marks: string[];
  isVaried?: boolean;
}

export interface ReplaySummary {
  /** How many calls were compared, recorded and varied ones together. */
  calls: number;
  differences: number;
  leftOut?: (LeftOut & { calls: number })[];
  /** Whether the time ended before every test was recorded and every call compared. */
  outOfTime?: boolean;
}

export const LEFT_OUT_REASONS = ["effect", "load", "hang"] as const;

export interface LeftOut {
  reason: (typeof LEFT_OUT_REASONS)[number];
  /** The effect's. */
  name?: string;
}

/** The names of the parts that a replayer may observe besides the last step's result. */
export const PARTS = {
  arguments: "arguments afterwards",
  second: "second call",
  secondError: "second call throws",
  stepError: (at: number): string => `step ${at + 1} throws`,
};

export const effectOf = ({ steps }: CallSequence): string | undefined => steps.find(({ effect }) => effect)?.effect;

export function codeOf(value: Value): string {
  if (typeof value !== "object") return JSON.stringify(value);
  return `${value.open}${listOf(value.items ?? [])}${value.close ?? ""}`;
}

export const listOf = (values: Value[]): string => values.map(codeOf).join(", ");

export const callOf = ({ callee, args }: RecordedCall): string =>
  callee ? `${callee}(${listOf(args)})` : listOf(args);

export const labelOf = ({ steps }: CallSequence): string =>
  steps.map((step) => `${step.name && step !== steps.at(-1) ? `${step.name} = ` : ""}${callOf(step)}`).join("; ");

export function importsOf({ steps }: CallSequence): Import[] {
  const within = (value: Value): Import[] =>
    typeof value === "object" ? [...(value.uses ? [value.uses] : []), ...(value.items ?? []).flatMap(within)] : [];
  const all = steps.flatMap(({ uses, args }) => within({ open: "", uses, items: args }));
  return [...new Map(all.map((each) => [each[2], each])).values()];
}

/** One from each group in turn, so that a large group cannot crowd out the others. */
export function inTurns<T>(items: T[], groupOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  const turns = items.map((item) => {
    const group = groupOf(item);
    counts.set(group, (counts.get(group) ?? 0) + 1);
    return { item, turn: counts.get(group) ?? 0 };
  });
  return turns.sort((one, other) => one.turn - other.turn).map(({ item }) => item);
}
