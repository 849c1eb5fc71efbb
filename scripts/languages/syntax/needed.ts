// Picks the statements of a script that a piece of its code needs.

import { namesIn } from "../writer.ts";

const NAMED =
  /^(?:@.*\n)*(?:export |async )*(?:(?:def|class|function\*?|func|type|interface) |func \(\w+ \*?)([\w$]+)|^(\w+) ?\(\) *[{(]/;
const ASSIGNED = /^(?:(?:const|let|var) ([\w$]+|[[{][^=]*)|(\w+(?:, \w+)*)(?:: [^=\n]+)? ?:?=(?!=))/;
/** The runner finds these by itself. */
const IMPLICIT =
  /^(@.*\n)*def (set[uU]p|tear[dD]own)|autouse=True|^(pytestmark|(before|after)(Each|All)?)\b|^func init\(/;
const NEEDLESS = /^((await )?(test|it|describe)\b|console\.|print\(|fmt\.Print|assert\b|["'])/;

function definedBy(statement: string): string[] {
  const [, names = ""] = (NAMED.exec(statement) ?? ASSIGNED.exec(statement) ?? []).filter(Boolean);
  return names.match(/[\w$]+/g) ?? [];
}

/**
 * Of the statements before and after `code`: those that define what it uses, and earlier ones that act on that or on
 * nothing of the script's. Other cases go, and so does whatever runs them.
 */
export function neededBy(
  code: string,
  before: string[],
  after: string[],
  isCase: (statement: string) => boolean,
  wordsIn: (code: string) => Set<string> = namesIn,
): string[] {
  const all = [...before, ...after];
  const [own, early] = [all.flatMap(definedBy), before.flatMap(definedBy)];
  const gone = all.filter(isCase).flatMap(definedBy);
  const used = wordsIn(code);
  const isNeeded = (statement: string, at: number): boolean => {
    const [defined, mentioned] = [definedBy(statement), [...wordsIn(statement)].filter((name) => own.includes(name))];
    if (isCase(statement) || NEEDLESS.test(statement)) return false;
    if (IMPLICIT.test(statement)) return true;
    if (defined.length > 0)
      return defined.some((name) => used.has(name) && (at < before.length || !early.includes(name)));
    if (at >= before.length || mentioned.some((name) => gone.includes(name))) return false;
    return mentioned.length === 0 || mentioned.some((name) => used.has(name));
  };
  for (let size = -1; size < used.size; ) {
    size = used.size;
    for (const statement of all.filter(isNeeded)) for (const name of wordsIn(statement)) used.add(name);
  }
  return all.filter(isNeeded);
}
