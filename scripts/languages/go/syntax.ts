// The grammar, and which names in a test are its author's free choice.

import type { BindingRule, Syntax } from "../language.ts";
import type { Node } from "../syntax/nodes.ts";
import { above, after, isTitle, textOf } from "../syntax/nodes.ts";

const reachOf: BindingRule = (node, code) => {
  if (node.name !== "DefName") return undefined;
  const parent = node.parent as Node;
  if (parent.name === "FunctionDecl") return /^Test(?!Main$)/.test(textOf(node, code)) ? node : undefined;
  if (parent.name === "Parameter") return after(parent, above(node, /^(Function\w+|MethodDecl)$/));
  if (!/^(VarDecl|VarSpec|ConstSpec|RangeClause)$/.test(parent.name)) return undefined;
  return after(parent, above(node, /^(Block|(For|If|Switch)Statement)$/));
};

export const syntax: Syntax = {
  parser: async () => (await import("@lezer/go")).parser,
  reachOf,
  useOf: ({ name, parent }) =>
    /^(VariableName|DefName)$/.test(name) ? (parent?.name === "Key" ? "both" : "variable") : undefined,
  countsAs(node, code) {
    if (node.name === "String" && isTitle(node, code, /^\w+\.Run$/)) return "";
    return node.name === "LineComment" && code.startsWith("//go:", node.from) ? textOf(node, code) : undefined;
  },
  dependsOnFolder: () => true,
};
