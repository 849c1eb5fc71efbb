// Ways round a syntax tree.

import type { SyntaxNode } from "@lezer/common";
import type { Reach } from "../language.ts";

export type Node = SyntaxNode;

export function textOf(node: Node | null | undefined, code: string): string {
  return node ? code.slice(node.from, node.to) : "";
}

/** The nearest node above this one whose type matches. */
export function above(node: Node, type: RegExp): Node | undefined {
  for (let at = node.parent; at; at = at.parent) if (type.test(at.name)) return at;
  return undefined;
}

/** From the end of a declaration to the end of its scope. */
export function after(declaration: Node | undefined, scope: Node | undefined): Reach | undefined {
  return declaration && scope && { from: declaration.to, to: scope.to };
}

/** Whether a node is the first argument of a call to one of these, which is also given a function. */
export function isTitle({ parent, prevSibling }: Node, code: string, callees: RegExp): boolean {
  const hasBody = ["ArrowFunction", "FunctionExpression", "FunctionLiteral"].some((type) => parent?.getChild(type));
  return prevSibling?.name === "(" && hasBody && callees.test(textOf(parent?.prevSibling, code));
}
