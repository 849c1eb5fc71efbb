// Lists the named functions of a source file, with their lines and signatures.

import type { Node } from "./nodes.ts";
import { above, textOf } from "./nodes.ts";
import { parse } from "./parse.ts";

export interface DeclaredFunction {
  /** With its class or receiver, such as `Cart.total`. */
  name: string;
  /** The word that a caller writes. */
  word: string;
  /** Its parameters, on one line. */
  signature: string;
  from: number;
  to: number;
}

const FUNCTION =
  /^(Function(Declaration|Expression|Definition|Decl|Item)|ArrowFunction|Method(Declaration|Decl)|ConstructorDeclaration|Property)$/;
const OWNER = /^(Class(Declaration|Definition|Expression)|ImplItem|EnumDeclaration)$/;
const NAME =
  /^((Private)?PropertyDefinition|Variable(Definition|Name)|DefName|FieldName|BoundIdentifier|Definition|TypeIdentifier)$/;
const PARAMETERS = /^(ParamList|Parameters|FormalParameters)$/;
const CONSTRUCTOR = /^(constructor|__init__|__new__|__call__)$/;

/** In order of their first lines. Undefined when the file cannot be parsed. */
export async function functionsIn(path: string, code: string): Promise<DeclaredFunction[] | undefined> {
  const parsed = await parse(path, code);
  if (!parsed) return undefined;
  const lines = code.split("\n");
  const lineByOffset = lines.flatMap(({ length }, at) => Array<number>(length + 1).fill(at + 1));
  const lineAt = (offset: number): number => lineByOffset[offset] ?? 1;
  const found: DeclaredFunction[] = [];
  for (const cursor = parsed.tree.cursor(); cursor.next(); ) {
    if (!FUNCTION.test(cursor.name)) continue;
    const { node } = cursor;
    const own = child(node, NAME);
    const parameters = child(node, PARAMETERS, own && node.name === "MethodDecl" ? own.to : 0);
    const name = parameters && (own && own.to <= parameters.from ? textOf(own, code) : givenName(node, code));
    if (!name) continue;
    const owner = ownerOf(node, code);
    const word = name === "default" ? "" : owner && CONSTRUCTOR.test(name) ? owner : name;
    found.push({
      name: owner ? `${owner}.${name}` : name,
      word,
      signature: textOf(parameters, code)
        .replace(/\s+/g, " ")
        .replace(/^\( /, "(")
        .replace(/,? ?\)$/, ")"),
      from: lineAt(node.parent?.name === "DecoratedStatement" ? node.parent.from : node.from),
      to:
        parsed.language.syntax?.lastLine?.(lines, lineAt(node.from)) ??
        lineAt(node.from + textOf(node, code).trimEnd().length - 1),
    });
  }
  return found;
}

function child(node: Node, type: RegExp, from: number = 0): Node | undefined {
  for (let at = node.firstChild; at; at = at.nextSibling) if (at.from >= from && type.test(at.name)) return at;
  return undefined;
}

/** The name that an anonymous function is assigned to, also through a wrapper such as `memo(…)`. */
function givenName(node: Node, code: string): string | undefined {
  const wrapped = node.parent?.name === "ArgList" && !above(node, /^Block$/) ? node.parent.parent : undefined;
  const link = (wrapped ?? node).prevSibling;
  if (link?.name === "default") return "default";
  if (!link || !/^(Equals|:)$/.test(link.name)) return undefined;
  const target = link.prevSibling?.name === "TypeAnnotation" ? link.prevSibling.prevSibling : link.prevSibling;
  const text = textOf(target, code);
  return text === "module.exports" ? "default" : /[\w$#]+(?=["']?$)/.exec(text.slice(-200))?.[0];
}

function ownerOf(node: Node, code: string): string {
  if (node.name === "MethodDecl") return /(\w+)(\[.*\])?\)$/.exec(textOf(child(node, PARAMETERS), code))?.[1] ?? "";
  const owner = above(node, OWNER);
  return owner ? textOf(child(owner, NAME, owner.getChild("for")?.to), code) : "";
}
