// The grammar, and which names in a test are its author's free choice.

import type { BindingRule, Syntax } from "../language.ts";
import type { Node } from "../syntax/nodes.ts";
import { above, after, textOf } from "../syntax/nodes.ts";

const reachOf: BindingRule = (node, code) => {
  if (node.name !== "BoundIdentifier") return undefined;
  const parent = node.parent as Node;
  if (/^(FunctionItem|ModItem)$/.test(parent.name)) {
    return /\btest\b/.test(textOf(parent.parent?.getChild("Attribute"), code)) &&
      parent.parent?.name === "AttributeItem"
      ? node
      : undefined;
  }
  if (parent.name === "FieldPattern" || code.includes(`{${textOf(node, code)}`)) return undefined;
  const owner = above(node, /^(LetDeclaration|ForExpression|Block|UseDeclaration)$/);
  if (owner?.name === "ForExpression") return owner.getChild("Block") ?? undefined;
  return owner?.name === "LetDeclaration" ? after(owner, above(owner, /^Block$/)) : undefined;
};

export const syntax: Syntax = {
  parser: async () => (await import("@lezer/rust")).parser,
  reachOf,
  useOf({ name, parent }) {
    if (!/^(Bound)?Identifier$/.test(name)) return undefined;
    return /^(Shorthand|BracedTokens)/.test(parent?.name ?? "") ? "both" : "variable";
  },
  dependsOnFolder: () => true,
};
