// The grammar, and which names in a test are its author's free choice.

import type { BindingRule, Syntax } from "../language.ts";
import { above } from "../syntax/nodes.ts";

const reachOf: BindingRule = (node) => {
  if (node.name !== "VariableDefinition") return undefined;
  // In `import { a }` and `const { a } = b` the name also says what is taken.
  const taken = /^(ImportGroup|PatternProperty)$/.test(node.parent?.name ?? "");
  if (taken && !/^(as|:)$/.test(node.prevSibling?.name ?? "")) return undefined;
  const declared = /^(Function|Class)Declaration$/.test(node.parent?.name ?? "") ? node.parent : node;
  return above(
    declared ?? node,
    /^(Block|Script|ForStatement|CatchClause|ArrowFunction|Function\w+|MethodDeclaration|Property)$/,
  );
};

export const syntax: Syntax = {
  parser: async (path) =>
    (await import("@lezer/javascript")).parser.configure({
      dialect: path.endsWith(".tsx") ? "ts jsx" : path.endsWith("ts") ? "ts" : "jsx",
    }),
  reachOf,
};
