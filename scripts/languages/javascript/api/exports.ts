// The names that a module exports, read from its source: loading it might start a server.

import { dirname, join } from "node:path";
import { targetAt } from "../../../base/disk.ts";
import { readText } from "../../../base/read.ts";
import { syntax } from "../syntax.ts";

export interface Exports {
  names: string[];
  /** It may export more than can be read, so no name is known to be gone. */
  isOpen: boolean;
}

const ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"];
const DECLARED =
  /^export\s+(?:(?:declare|abstract|async|const(?=\s+enum))\s+)*(?:(default)\b|(?:function|class|const|let|var|enum|interface|type|namespace|\*\s*as)[\s*]+(?!from\b)([\w$]+))/gm;
const LISTED = /^export\s*(?:type\s*)?\{([^}]*)\}/gm;
const ALL_OF = /^(?:export\s*(?:type\s*)?\*\s*from|module\.exports\s*=\s*require\()\s*["']([^"']+)["']\)?;?\s*$/gm;
const ASSIGNED = /(?<![\w$.])(?:module\.)?exports\.([\w$]+)\s*=(?!=)/g;
const UNREADABLE = /^export\s*=|\bexports\[|[(,]\s*(module\.)?exports\s*[,)]/m;

/** The file that an import of this path loads. */
export function fileAt(path: string): string | undefined {
  const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
  return [path, ...[stem, join(stem, "index")].flatMap((each) => ENDINGS.map((ending) => each + ending))].find((each) =>
    targetAt(each)?.isFile(),
  );
}

export async function exportsOf(file: string, seen: Set<string> = new Set()): Promise<Exports> {
  if (seen.has(file)) return { names: [], isOpen: false };
  seen.add(file);
  const code = (readText(file) ?? "").replace(/^\s*\/\*[\s\S]*?\*\//gm, "");
  const all = (pattern: RegExp): string[] => [...code.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? "");
  const listed = all(LISTED).flatMap((list) => list.replace(/\/\/.*|\/\*.*?\*\//g, "").split(","));
  const names = [...all(DECLARED), ...all(ASSIGNED), ...listed.flatMap((each) => /([\w$]+)\s*$/.exec(each)?.[1] ?? [])];
  let isOpen = UNREADABLE.test(code);
  for (const from of all(ALL_OF)) {
    const inner = from.startsWith(".") && fileAt(join(dirname(file), from));
    const found = inner ? await exportsOf(inner, seen) : { names: [], isOpen: true };
    names.push(...found.names.filter((name) => name !== "default"));
    isOpen ||= found.isOpen;
  }
  // The grammar is needed only for `export const { a } = …, b = …` and `module.exports = { … }`.
  const rest = code.replace(ALL_OF, "");
  (await syntax.parser(file)).parse(rest).iterate({
    enter({ node }) {
      const text = ({ from, to }: typeof node): string => rest.slice(from, to);
      if (node.name === "VariableDeclaration" && node.parent?.name === "ExportDeclaration") {
        const patterns = [...node.getChildren("ObjectPattern"), ...node.getChildren("ArrayPattern")];
        names.push(...node.getChildren("VariableDefinition").map(text));
        isOpen ||= patterns.length > 0;
      }
      if (node.name !== "AssignmentExpression" || !/^module\.exports\s*=/.test(text(node))) return;
      const properties =
        node.lastChild?.name === "ObjectExpression" ? node.lastChild.getChildren("Property") : undefined;
      const keys = properties?.map((each) => /^(?:(?:async|get|set)\s+)?\*?\s*["']?([\w$]+)/.exec(text(each))?.[1]);
      names.push(...(keys ?? []).flatMap((key) => key ?? []));
      isOpen ||= !keys || keys.includes(undefined);
    },
  });
  return { names: [...new Set(names)].filter((name) => !name.startsWith("_")), isOpen };
}
