// Ways round a syntax tree.

import type { SyntaxNode } from "@lezer/common";

export type Node = SyntaxNode;

export function textOf(node: Node | null | undefined, code: string): string {
  return node ? code.slice(node.from, node.to) : "";
}

/** The nearest node above this one whose type matches. */
export function above(node: Node, type: RegExp): Node | undefined {
  for (let at = node.parent; at; at = at.parent) if (type.test(at.name)) return at;
  return undefined;
}
