// A source file's top-level declarations, without comments and the bodies of functions.

import type { Node } from "./nodes.ts";
import { parse } from "./parse.ts";

function isBody({ name, parent, prevSibling }: Node): boolean {
  return (
    name === "Block" ||
    (name === "Body" && parent?.name === "FunctionDefinition") ||
    (prevSibling?.name === "Arrow" && parent?.name === "ArrowFunction")
  );
}

/** A file that cannot be parsed is one declaration. */
export async function outlineOf(path: string, code: string): Promise<string[]> {
  const parsed = await parse(path, code);
  if (!parsed) return [code];
  const declarations: string[] = [];
  for (let top = parsed.tree.topNode.firstChild; top; top = top.nextSibling) {
    let [text, from] = ["", top.from];
    top.cursor().iterate(({ node }) => {
      if (!isBody(node) && !node.name.endsWith("Comment")) return true;
      text += code.slice(from, node.from);
      from = node.to;
      return false;
    });
    declarations.push(`${text}${code.slice(from, top.to)}`.replace(/\s+/g, " ").trim());
  }
  return declarations;
}
