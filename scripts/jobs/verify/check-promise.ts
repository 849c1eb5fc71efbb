// Checks that a promise's quote stands at its source.

import { posix } from "node:path";
import { decode, readText } from "../../base/read.ts";
import { listed } from "../../base/text.ts";
import { type Promised, placesOf } from "../../model/promise.ts";
import type { Review } from "../../model/review.ts";
import { load } from "../../store/state.ts";
import type { Overlay } from "../../trees/overlay.ts";
import { pathProblem } from "../../trees/paths.ts";
import { asBuilt } from "../../trees/reset.ts";

/** A source may name the function that a comment stands on. */
const NEAR_LINES = 3;

/** Why the quote does not hold, or nothing. `fixed` has the files as the risk's fix leaves them. */
export function quoteProblem(review: Review, { quote, source }: Promised, fixed?: Overlay): string | undefined {
  if (!quote || !source) return undefined;
  const kind = source.toLowerCase();
  if (kind === "message" || kind === "request") {
    const said = (load(review.folder, "hints") ?? []).filter(
      (hint) => hint.source !== "branch" && (hint.source === "request") === (kind === "request"),
    );
    if (said.some(({ text }) => placesOf(quote, text).length > 0)) return undefined;
    if (kind === "message")
      return "is in no commit message of the diff, nor in its pull request; copy the words exactly";
    return said.length > 0
      ? "is not in the request; copy the words exactly"
      : "has no request to stand in; start again with --request and the user's words";
  }

  const [, given = "", from, to = from] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(source) ?? [];
  const file = posix.normalize(given.replaceAll("\\", "/"));
  const tree = review.trees.diff;
  const unsafe = pathProblem(tree.path, file);
  const text = unsafe ? undefined : readText(asBuilt(tree, file));
  if (text === undefined)
    return unsafe ?? `${file} is not a file on the diff; the source is file:line, message or request`;
  const places = placesOf(quote, text);
  if (places.length === 0) return `is not in ${file} on the diff; copy the words exactly`;
  if (from && !places.some(([first, last]) => first - NEAR_LINES <= Number(to) && Number(from) <= last + NEAR_LINES))
    return `is not at ${source}, but at ${listed(places.map(([first]) => `${file}:${first}`))}`;
  const after = fixed?.get(file);
  return Buffer.isBuffer(after) && placesOf(quote, decode(after)).length === 0
    ? "is changed by the fix; quote what the code must live up to, not the code at fault"
    : undefined;
}
