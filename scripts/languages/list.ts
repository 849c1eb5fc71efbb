// Every language. Where two runners claim a command, the earlier one gets it.

import { c } from "./c/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import type { Language } from "./language.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import type { Runner } from "./runner.ts";
import { rust } from "./rust/index.ts";

export const LANGUAGES: Language[] = [javascript, python, go, rust, java, ruby, php, c];

export const RUNNERS: Runner[] = LANGUAGES.flatMap((language) => language.runners);

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.source.test(path));
}

/** One part of every language that has it. */
export function partsOf<Part extends keyof Language>(part: Part): NonNullable<Language[Part]>[] {
  return LANGUAGES.flatMap((language) => (language[part] ? [language[part]] : []));
}

export function hasGrammar(path: string): boolean {
  const syntax = languageOf(path)?.syntax;
  return syntax !== undefined && (syntax.source?.test(path) ?? true);
}
