// Chooses what a saved case asserts: the fields that differ, as the parent has them.

import { parseJson } from "../../base/read.ts";
import type { Line, Writer } from "../../languages/writer.ts";
import { PARTS } from "../../model/calls.ts";
import { differingFields, type FieldDifference } from "../../model/difference.ts";
import { parseLiteral } from "../../model/literal.ts";
import type { Observation } from "../../model/observation.ts";

/** What stands in an observation for a folder that is another on every run. */
export const PLACEHOLDER: RegExp = /<(?:tree|temp|case)>(?:\/(?:work|home|tmp))?/;
const MAX_LINES = 8;

export const valued = (code: string, text: string): Line => ({ code, gives: { status: "value", text } });

/** The whole text if it is short and steady, or else the pieces that only one side has. */
export function linesForText(code: string, parent: string[], diff: string): Line[] {
  const [first = ""] = parent;
  const isSteady = parent.every((each) => each === first) && !PLACEHOLDER.test(first);
  const whole = isSteady ? [valued(code, JSON.stringify(first))] : [];
  if (isSteady && !first.trimEnd().includes("\n")) return whole;
  // The first line keeps a text from being taken apart as a literal.
  const observed = (text: string): Observation => ({ status: "value", text: `.\n${text}` });
  const lines = differingFields(parent.map(observed), observed(diff)).flatMap((field): Line[] => {
    const pieces = [field.parent, field.diff].flatMap((text) =>
      text === undefined ? [] : [text, `${text}\n`, `\n${text}\n`].flatMap((each) => each.split(PLACEHOLDER)),
    );
    const piece = pieces.find((each) => parent.every((text) => text.includes(each) !== diff.includes(each)));
    return piece ? [{ code, holds: [JSON.stringify(piece), first.includes(piece)] }] : [];
  });
  return lines.length > 0 ? lines.slice(0, MAX_LINES) : whole;
}

/** Follows each field's path as far as code can. A value that is no literal is asserted by its own fields. */
export function linesFor(code: string, text: string, fields: FieldDifference[], writer: Writer): Line[] {
  const { head = "", fields: own = new Map<string, string>() } = parseLiteral(text) ?? {};
  const keyOf = ({ path }: FieldDifference): string | undefined =>
    /^(\.[\w$]+|\[("(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[^\]]*)\])/.exec(path)?.[0];
  const keys = [...new Set(fields.map(keyOf))];
  const reaches = (key?: string): key is string => Boolean(key && writer.reaches.test(head + key));
  if (keys.length > 0 && keys.every(reaches) && (writer.lacks || keys.every((key) => own.has(key))))
    return keys.slice(0, MAX_LINES).flatMap((key) => {
      const inner = fields
        .filter((each) => keyOf(each) === key)
        .map((each) => ({ ...each, path: each.path.slice(key.length) }));
      return own.has(key) ? linesFor(code + key, own.get(key) ?? "", inner, writer) : (writer.lacks?.(code, key) ?? []);
    });
  const [before, after] = [text, fields[0]?.diff ?? ""].map((each) => parseJson(each) ?? /^'(.*)'$/.exec(each)?.[1]);
  if (PLACEHOLDER.test(text) && typeof before === "string") return linesForText(code, [before], String(after ?? ""));
  if (!head || (writer.literal(text) && !PLACEHOLDER.test(text)) || ![...own.keys()].every(reaches))
    return [valued(code, text)];
  const isCounted = head.endsWith("[") || (!writer.lacks && ![...own.keys()][0]?.startsWith("."));
  const inner = [...own].slice(0, MAX_LINES).flatMap(([key, each]) => linesFor(code + key, each, [], writer));
  return [...(isCounted ? [valued(writer.length(code), `${own.size}`)] : []), ...inner];
}

/** For a probe's case. One of a sweep has a `callee`, and its label holds the arguments. */
export function linesOfCase(
  given: Line,
  callee: string | undefined,
  label: string,
  [parent, diff]: [Observation[], Observation],
  writer: Writer,
): Line[] {
  const [first = diff] = parent;
  const fields = differingFields(parent, diff);
  const own = fields.filter(({ part }) => !part);
  const argumentsIn = (text?: string): [string, string][] => [
    ...(parseLiteral(text ?? label.slice(label.indexOf("(")))?.fields ?? []),
  ];
  const [before, after] = [first, diff].map(({ parts }) => argumentsIn(parts?.[PARTS.arguments]));
  const [made, ahead, behind]: [Line, Line[], Line[]] = [{ ...given }, [], []];
  if (callee && argumentsIn().every(([, text]) => writer.literal(text))) {
    const args = argumentsIn().map(([key, text], at) => {
      const isChanged = fields.length > own.length && before?.[at]?.[1] !== after?.[at]?.[1];
      const code = isChanged ? `argument${at + 1}` : writer.literal(text);
      if (isChanged) ahead.push({ name: code, code: writer.literal(text) ?? "" });
      if (isChanged) behind.push(valued(code ?? "", before?.[at]?.[1] ?? ""));
      return `${key.startsWith(".") ? `${key.slice(1)}=` : ""}${code}`;
    });
    made.code = `${callee}(${args.join(", ")})`;
  }
  if (first.status === "error") {
    const isWorded =
      diff.status === "error" && !PLACEHOLDER.test(first.text) && parent.every(({ text }) => text === first.text);
    return [...ahead, { ...made, gives: first, isWorded }, ...behind];
  }
  const isSteady = parent.every(({ text }) => text === first.text);
  const name = [...(made.before ?? []), made.code].some((each) => /\bresult\b/.test(each)) ? "actual" : "result";
  const lines = own.length > 0 && (isSteady || diff.status === "value") ? linesFor(name, first.text, own, writer) : [];
  const [only] = lines;
  if (lines.length === 1 && only?.code === name && only.gives)
    return [...ahead, { ...made, gives: only.gives }, ...behind];
  return [...ahead, { ...made, name: only && name }, ...lines, ...behind];
}
