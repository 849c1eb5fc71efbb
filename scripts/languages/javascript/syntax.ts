// The grammar, and which names in a test are its author's free choice.

import { posix } from "node:path";
import type { BindingRule, Syntax } from "../language.ts";
import { above, isTitle, textOf } from "../syntax/nodes.ts";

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

const TITLED = /^(?:[xf]?(?:test|it|describe|suite|context|specify)\b|\w+\.(?:test|it|describe|step)$)/;

const countsAs: Syntax["countsAs"] = (node, code, folder) => {
  const { name, parent } = node;
  const text = textOf(node, code);
  if (name.endsWith("Comment")) return /@(vitest|jest)-environment|@jsx/.test(text) ? text : undefined;
  if (name !== "String" && (name !== "TemplateString" || node.getChild("Interpolation"))) return undefined;
  if (isTitle(node, code, TITLED)) return "";
  // A relative import stands for the file that it names.
  const isCalled = parent?.name === "ArgList" && /^require$|mock$/i.test(textOf(parent.prevSibling, code));
  const isImported = isCalled || /Import|Export/.test(parent?.name ?? "");
  return isImported && /^.\.\.?[/"']/.test(text) ? `\0${posix.join(folder, text.slice(1, -1))}` : undefined;
};

export const syntax: Syntax = {
  parser: async (path) =>
    (await import("@lezer/javascript")).parser.configure({
      dialect: path.endsWith(".tsx") ? "ts jsx" : path.endsWith("ts") ? "ts" : "jsx",
    }),
  reachOf,
  countsAs,
  useOf({ name, parent, nextSibling }) {
    if (name === "PropertyDefinition") return parent?.name === "Property" && !nextSibling ? "both" : undefined;
    return name === "VariableDefinition" || (name === "VariableName" && parent?.name !== "ImportGroup")
      ? "variable"
      : undefined;
  },
};
