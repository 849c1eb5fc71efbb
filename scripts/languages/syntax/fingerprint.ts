// A test's identity once names, comments and white space are set aside. In doubt, two tests differ.

import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Language, Reach } from "../language.ts";
import type { Node } from "./nodes.ts";
import { textOf, useOf } from "./nodes.ts";
import { parse } from "./parse.ts";

const TITLED = /^(?:[xf]?(?:test|it|describe|suite|context|specify)\b|\w+\.(?:test|it|describe|step|Run)$)/;
const VERBATIM = /String|Template|JSXText|JSXElement|RegExp|TextBlock|FormatReplacement|FormatSpec|Char|Rune/;
const DIRECTIVE = /^\/\/go:|@(vitest|jest)-environment|@jsx/;

export async function fingerprint(path: string, code: string): Promise<string> {
  const text = code.replace(/^\ufeff/, "").replace(/\r\n/g, "\n");
  const parsed = await parse(path, text);
  const tokens = parsed && tokensOf(parsed.tree.topNode, parsed.language, text, posix.dirname(path));
  const identity = tokens ?? [posix.extname(path), posix.dirname(path), ...significantLines(text)];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex");
}

/** Without a grammar only blank lines and whole-line comments go, and only where no string could span them. */
function significantLines(code: string): string[] {
  const lines = code.split("\n");
  const kept = lines.filter((line) => !/^\s*($|(#|\/\/) )/.test(line));
  const spanning = kept.some((line) =>
    /["'`]|<<|\[\[|%[qQw]?[({[]/.test(line.replace(/(["'])(?:\\.|(?!\1)[^\\])+\1/g, "")),
  );
  return spanning ? lines : kept.map((line) => line.trimEnd());
}

/** Undefined when the grammar does not understand all of the code. */
function tokensOf(top: Node, language: Language, code: string, folder: string): string[] | undefined {
  const declared = new Map<string, (Reach & { at: number })[]>();
  for (const cursor = top.cursor(); cursor.next(); ) {
    if (cursor.type.isError) return undefined;
    const reach = language.syntax?.reachOf(cursor.node, code);
    if (!reach) continue;
    const name = textOf(cursor.node, code);
    declared.set(name, [...(declared.get(name) ?? []), { from: reach.from, to: reach.to, at: cursor.from }]);
  }

  const numbers = new Map<number, number>();
  const variable = (node: Node): string | undefined => {
    const all = declared.get(textOf(node, code)) ?? [];
    const own = all.find((each) => each.at === node.from);
    const visible = all.filter((each) => each.from <= node.from && node.to <= each.to);
    const innermost = visible.sort((one, other) => other.from - one.from)[0];
    const binding = own && own.from !== innermost?.from ? own : innermost;
    if (!binding) return undefined;
    if (!numbers.has(binding.at)) numbers.set(binding.at, numbers.size);
    return `\0${numbers.get(binding.at)}`;
  };

  // In these cases the folder decides which code the names refer to.
  const placed =
    language.name === "go" || language.name === "rust" || (language.name === "python" && /^\s*from\s+\./m.test(code));
  const tokens = [language.name, placed ? folder : ""];
  const emit = (node: Node): void => {
    const text = textOf(node, code);
    if (isRemark(node, code) || (node.name === ";" && !/^For/.test(node.parent?.name ?? ""))) return;
    if (isTitle(node, code)) tokens.push("\0title");
    else if (node.name === "String") tokens.push(literal(node, code, folder));
    else if (!node.firstChild) {
      const use = useOf(node, code);
      const number = use && variable(node);
      tokens.push(number ? `${use === "both" ? text : ""}${number}` : text);
    } else {
      const gap = (from: number, to: number): void => {
        const between = VERBATIM.test(node.name) ? code.slice(from, to) : code.slice(from, to).replace(/\s+/g, "");
        if (between) tokens.push(between);
      };
      tokens.push(`\0${node.name}`);
      let end = node.from;
      for (let child: Node | null = node.firstChild; child; child = child.nextSibling) {
        gap(end, child.from);
        emit(child);
        end = child.to;
      }
      gap(end, node.to);
      tokens.push("\0end");
    }
  };
  try {
    emit(top);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return tokens;
}

function isRemark(node: Node, code: string): boolean {
  if (node.name.endsWith("Comment")) return !DIRECTIVE.test(textOf(node, code));
  if (node.name === "Annotation") return textOf(node, code).startsWith("@DisplayName(");
  const docstring = node.name === "ExpressionStatement" && node.firstChild?.name === "String";
  return docstring && !/>>>|use strict/.test(textOf(node, code));
}

/** The first argument of a call that declares a test and is given its body. */
function isTitle(node: Node, code: string): boolean {
  const list = node.parent;
  const constant = node.name === "String" || (node.name === "TemplateString" && !node.getChild("Interpolation"));
  if (!constant || !list || node.prevSibling?.name !== "(") return false;
  const body = ["ArrowFunction", "FunctionExpression", "FunctionLiteral"].some((type) => list.getChild(type));
  return body && TITLED.test(textOf(list.prevSibling, code));
}

/** A relative import stands for the file that it names. */
function literal(node: Node, code: string, folder: string): string {
  const text = textOf(node, code).replace(/^'([^'"\\]*)'$/, '"$1"');
  if (!/^"\.\.?[/"]/.test(text)) return text;
  const imported = node.parent?.name !== "ArgList" || /^require$|mock$/i.test(textOf(node.parent.prevSibling, code));
  if (!imported || !/Import|Export|ArgList/.test(node.parent?.name ?? "")) return `${folder}\0${text}`;
  return `\0${posix.join(folder, text.slice(1, -1))}`;
}
