// A test's identity once names, comments and white space are set aside. In doubt, two tests differ.

import { createHash } from "node:crypto";
import { posix } from "node:path";
import { attempt } from "../../base/disk.ts";
import type { Reach, Syntax } from "../language.ts";
import type { Node } from "./nodes.ts";
import { textOf } from "./nodes.ts";
import { parse } from "./parse.ts";

const VERBATIM = /String|Template|JSXText|JSXElement|RegExp|TextBlock|FormatReplacement|FormatSpec|Char|Rune/;

export async function fingerprint(path: string, code: string): Promise<string> {
  const text = code.replace(/^\ufeff/, "").replace(/\r\n/g, "\n");
  const parsed = await parse(path, text);
  const folder = posix.dirname(path);
  const syntax = parsed?.language.syntax;
  // Code that nests too deeply overflows the stack, and is then compared by its lines.
  const tokens = syntax && attempt(() => tokensOf(parsed.tree.topNode, syntax, text, folder));
  const identity = tokens
    ? [parsed.language.name, ...tokens]
    : [posix.extname(path), folder, ...significantLines(text)];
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
function tokensOf(top: Node, syntax: Syntax, code: string, folder: string): string[] | undefined {
  const declared = new Map<string, (Reach & { at: number })[]>();
  for (const cursor = top.cursor(); cursor.next(); ) {
    if (cursor.type.isError) return undefined;
    const reach = syntax.reachOf(cursor.node, code);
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

  const tokens = [syntax.dependsOnFolder?.(code) ? folder : ""];
  const emit = (node: Node): void => {
    const text = textOf(node, code);
    const isNoise = node.name.endsWith("Comment") || (node.name === ";" && !/^For/.test(node.parent?.name ?? ""));
    const special = syntax.countsAs?.(node, code, folder) ?? (isNoise ? "" : undefined);
    if (special === "") return;
    if (special) tokens.push(special);
    else if (node.name === "String") {
      // The kind of quote does not matter. A relative path means another file in another folder.
      tokens.push(text.replace(/^'([^'"\\]*)'$/, '"$1"'), /^.\.\.?[/"']/.test(text) ? folder : "");
    } else if (!node.firstChild) {
      const isMember = /(?<!\.)\.$|::$/.test(code.slice(Math.max(0, node.from - 2), node.from));
      const use = !isMember && syntax.useOf(node);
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
  emit(top);
  return tokens;
}
