// Parses source files. Each grammar is loaded when it is first needed.

import type { Tree } from "@lezer/common";
import type { Language } from "../language.ts";
import { hasGrammar, languageOf } from "../list.ts";

const MAX_CHARACTERS = 1_000_000;
/** The parser takes about one step a token. */
const MAX_STEPS = 200_000;

/** Undefined for a language without a grammar, and for code that is too large to parse. */
export async function parse(path: string, code: string): Promise<{ language: Language; tree: Tree } | undefined> {
  const language = languageOf(path);
  if (!language?.syntax || !hasGrammar(path) || code.length > MAX_CHARACTERS) return undefined;
  const parsing = (await language.syntax.parser(path)).startParse(code);
  for (let step = 0; step < MAX_STEPS; step++) {
    const tree = parsing.advance();
    if (tree) return { language, tree };
  }
  return undefined;
}
