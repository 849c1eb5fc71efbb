// Which names in a test are the author's free choice, and where each is in scope.

import { above, type Language, type Node, textOf } from "./parse.ts";

/** The stretch of code in which a declared name refers to its declaration. */
export interface Reach {
  from: number;
  to: number;
}

/** Undefined unless the node declares a name that could be changed without changing what the test does. */
type Rule = (node: Node, code: string) => Reach | undefined;

function after(declaration: Node | undefined, scope: Node | undefined): Reach | undefined {
  return declaration && scope && { from: declaration.to, to: scope.to };
}

const javascript: Rule = (node) => {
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

const python: Rule = (node, code) => {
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

const go: Rule = (node, code) => {
  if (node.name !== "DefName") return undefined;
  const parent = node.parent as Node;
  if (parent.name === "FunctionDecl") return /^Test(?!Main$)/.test(textOf(node, code)) ? node : undefined;
  if (parent.name === "Parameter") return after(parent, above(node, /^(Function\w+|MethodDecl)$/));
  if (!/^(VarDecl|VarSpec|ConstSpec|RangeClause)$/.test(parent.name)) return undefined;
  return after(parent, above(node, /^(Block|(For|If|Switch)Statement)$/));
};

const rust: Rule = (node, code) => {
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

const java: Rule = (node, code) => {
  if (node.name !== "Definition") return undefined;
  const parent = node.parent as Node;
  if (parent.name === "ClassDeclaration") return parent.parent?.name === "Program" ? parent : undefined;
  if (parent.name === "MethodDeclaration")
    return /@\w*Test\b/.test(textOf(parent.getChild("Modifiers"), code)) ? node : undefined;
  const scope = above(node, /^(Block|\w*ForStatement|CatchClause|LambdaExpression|MethodDeclaration|ClassBody)$/);
  return scope?.name === "ClassBody" ? undefined : after(node, scope);
};

export const REACH_OF: Record<Language, Rule> = { javascript, python, go, rust, java };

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
