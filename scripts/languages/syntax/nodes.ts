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

/** Whether a node uses a variable, names a key, or does both at once as in `{ total }`. */
export function useOf(node: Node, code: string): "variable" | "both" | undefined {
  const parent = node.parent?.name ?? "";
  if (node.name === "PropertyDefinition") return parent === "Property" && !node.nextSibling ? "both" : undefined;
  if (!/^(VariableName|VariableDefinition|DefName|Identifier|BoundIdentifier|Definition)$/.test(node.name))
    return undefined;
  if (parent === "MethodName" || /(?<!\.)\.$|::$/.test(code.slice(Math.max(0, node.from - 2), node.from)))
    return undefined;
  if (/^Import(Group|Statement)$/.test(parent) && node.name === "VariableName") return undefined;
  if (parent === "ArgList" && node.nextSibling?.name === "AssignOp") return undefined;
  const key = parent === "Key" || parent.startsWith("Shorthand") || parent === "BracedTokens";
  return key ? "both" : "variable";
}
