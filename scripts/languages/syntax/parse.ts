// Parses source files. Each grammar is loaded when it is first needed.

import type { Parser, SyntaxNode, Tree } from "@lezer/common";

export type Node = SyntaxNode;
export type Language = "javascript" | "python" | "go" | "rust" | "java";

const MAX_CHARACTERS = 1_000_000;
const MAX_PARSE_MS = 1500;
const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, "javascript"],
  [/\.pyi?$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.java$/, "java"],
];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([ending]) => ending.test(path))?.[1];
}

async function parserFor(language: Language, path: string): Promise<Parser> {
  if (language === "python") return (await import("@lezer/python")).parser;
  if (language === "go") return (await import("@lezer/go")).parser;
  if (language === "rust") return (await import("@lezer/rust")).parser;
  if (language === "java") return (await import("@lezer/java")).parser;
  const dialect = path.endsWith(".tsx") ? "ts jsx" : path.endsWith("ts") ? "ts" : "jsx";
  return (await import("@lezer/javascript")).parser.configure({ dialect });
}

/** Undefined for a language without a grammar, and for code that is too large or too slow to parse. */
export async function parse(path: string, code: string): Promise<{ language: Language; tree: Tree } | undefined> {
  const language = languageOf(path);
  if (!language || code.length > MAX_CHARACTERS) return undefined;
  const parsing = (await parserFor(language, path)).startParse(code);
  const deadline = performance.now() + MAX_PARSE_MS;
  while (performance.now() < deadline) {
    const tree = parsing.advance();
    if (tree) return { language, tree };
  }
  return undefined;
}

export function textOf(node: Node | null | undefined, code: string): string {
  return node ? code.slice(node.from, node.to) : "";
}

/** The nearest node above this one whose type matches. */
export function above(node: Node, type: RegExp): Node | undefined {
  for (let at = node.parent; at; at = at.parent) if (type.test(at.name)) return at;
  return undefined;
}
