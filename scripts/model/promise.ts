// A promise is where the expectation for new code comes from: words that somebody wrote, or a rule for all code. No I/O.

import * as z from "zod";
import { optional, text } from "./fields.ts";

/** What needs no quote. */
export const UNIVERSAL = {
  "no-crash": "No crash on valid input",
  "no-hang": "No hang on valid input",
  "no-injection": "No injection: input never becomes code, a query, markup or a path outside its folder",
  "no-data-loss": "No silent loss of stored data",
  "no-secret-leak": "No secret in output, logs or errors",
} as const;
type Universal = keyof typeof UNIVERSAL;

const NAMES = Object.keys(UNIVERSAL) as [Universal, ...Universal[]];
const SHORTEST_QUOTE = 5;

/** `No crash on valid input` is `no-crash`. */
function universalIn(value: unknown): unknown {
  const dashed = `${String(value).trim().toLowerCase()}-`.replace(/[^a-z]+/g, "-");
  return NAMES.find((name) => dashed.startsWith(`${name}-`)) ?? value;
}

export const promiseSchema = z
  .strictObject({
    quote: optional(text.min(SHORTEST_QUOTE, "is too short to promise anything; quote the whole phrase")),
    source: optional(text),
    universal: optional(z.preprocess(universalIn, z.enum(NAMES))),
  })
  .refine(({ quote, source, universal }) => (universal ? !quote && !source : quote && source), {
    message: `needs \`quote\` and \`source\` (file:line, message or request), or else \`universal\` (${NAMES.join(", ")})`,
  });

export type Promised = z.output<typeof promiseSchema>;

/** A line without what only lays it out, since a quote may run over several lines of a comment. */
const bare = (line: string): string =>
  line
    .replace(/^\s*(\/\/+!?|\/?\*+|#+|--|;+|>+)/, "")
    .replace(/[\s`*]+/g, "")
    .toLowerCase();

/** The first and last line, from 1, of each place where the text has the quote. */
export function placesOf(quote: string, text: string): [first: number, last: number][] {
  const wanted = quote.split("\n").map(bare).join("");
  const lines = text.split("\n").map(bare);
  let length = 0;
  const ends = lines.map((line) => {
    length += line.length;
    return length;
  });
  const lineAt = (offset: number): number => ends.findIndex((end) => end > offset) + 1;
  const all = lines.join("");
  const places: [number, number][] = [];
  for (let at = wanted ? all.indexOf(wanted) : -1; at >= 0; at = all.indexOf(wanted, at + wanted.length))
    places.push([lineAt(at), lineAt(at + wanted.length - 1)]);
  return places;
}
