// The grammar, and which names in a test are its author's free choice.

import type { BindingRule, Syntax } from "../language.ts";
import type { Node } from "../syntax/nodes.ts";
import { above, after, textOf } from "../syntax/nodes.ts";

const reachOf: BindingRule = (node, code) => {
  if (node.name !== "VariableName") return undefined;
  const parent = node.parent as Node;
  const name = textOf(node, code);
  if (/^(Function|Class)Definition$/.test(parent.name)) return /^test|Tests?$|TestCase$/i.test(name) ? node : undefined;
  const scope = above(node, /^(FunctionDefinition|ClassDefinition|Script|\w*ComprehensionExpression)$/);
  if (scope?.name === "ClassDefinition" || /^(pytest|__)/.test(name) || parent.name === "ImportStatement")
    return undefined;
  // Parameters name fixtures, and an imported name stays what it is when it is assigned to.
  const parameters = textOf(scope?.getChild("ParamList"), code).split(/\W+/);
  const imports =
    scope?.getChild("Body")?.getChildren("ImportStatement") ?? scope?.getChildren("ImportStatement") ?? [];
  if ([...parameters, ...imports.flatMap((each) => textOf(each, code).split(/\W+/))].includes(name)) return undefined;
  const assigned = parent.name === "AssignStatement" && node.to <= (parent.getChildren("AssignOp").at(-1)?.from ?? 0);
  const looped =
    parent.getChild("for") &&
    node.from > (parent.getChild("for")?.from ?? 0) &&
    node.to <= (parent.getChild("in")?.from ?? 0);
  if (!assigned && !looped && node.prevSibling?.name !== "as") return undefined;
  return scope?.name === "Script" && assigned ? after(parent, scope) : scope;
};

/** The grammar loses its way after some valid code, such as `with a as (b, c):`, and then ends functions early. */
function lastLine(lines: string[], first: number): number {
  const indent = lines[first - 1]?.search(/\S/) ?? 0;
  let [last, inString] = [first, false];
  for (let at = first; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (!inString && /^\s*(#|$)/.test(line)) continue;
    if (!inString && line.search(/\S/) <= indent && !/^\s*[)\]}]/.test(line)) break;
    if (line.split(/"""|'''/).length % 2 === 0) inString = !inString;
    last = at + 1;
  }
  return last;
}

export const syntax: Syntax = {
  lastLine,
  parser: async () => (await import("@lezer/python")).parser,
  reachOf,
  useOf({ name, parent, nextSibling }) {
    const isKeyword = parent?.name === "ArgList" && nextSibling?.name === "AssignOp";
    return name === "VariableName" && parent?.name !== "ImportStatement" && !isKeyword ? "variable" : undefined;
  },
  countsAs(node, code) {
    const isDocstring = node.name === "ExpressionStatement" && node.firstChild?.name === "String";
    return isDocstring && node.firstChild?.to === node.to && !textOf(node, code).includes(">>>") ? "" : undefined;
  },
  dependsOnFolder: (code) => /^\s*from\s+\./m.test(code),
};
