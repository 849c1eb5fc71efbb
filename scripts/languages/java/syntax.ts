// The grammar, and which names in a test are its author's free choice.

import type { BindingRule, Syntax } from "../language.ts";
import type { Node } from "../syntax/nodes.ts";
import { above, after, textOf } from "../syntax/nodes.ts";

const reachOf: BindingRule = (node, code) => {
  if (node.name !== "Definition") return undefined;
  const parent = node.parent as Node;
  if (parent.name === "ClassDeclaration") return parent.parent?.name === "Program" ? parent : undefined;
  if (parent.name === "MethodDeclaration")
    return /@\w*Test\b/.test(textOf(parent.getChild("Modifiers"), code)) ? node : undefined;
  const scope = above(node, /^(Block|\w*ForStatement|CatchClause|LambdaExpression|MethodDeclaration|ClassBody)$/);
  return scope?.name === "ClassBody" ? undefined : after(node, scope);
};

export const syntax: Syntax = {
  source: /\.java$/,
  parser: async () => (await import("@lezer/java")).parser,
  reachOf,
  useOf: ({ name, parent }) =>
    /^(Identifier|Definition)$/.test(name) && parent?.name !== "MethodName" ? "variable" : undefined,
  countsAs: (node, code) =>
    node.name === "Annotation" && code.startsWith("@DisplayName(", node.from) ? "" : undefined,
};
