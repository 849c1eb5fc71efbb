// The short, unchanged functions that changed lines call, so that the agent need not open their files.

import { countsAsSource, isProductFile } from "../../languages/file-roles.ts";
import { functionsIn } from "../../languages/syntax/functions.ts";
import type { FileDiff } from "../../model/change.ts";
import type { ImportGraph } from "../import-graph.ts";
import type { ChangedFunction, Use } from "./functions.ts";

const MOST = { files: 12, characters: 100_000, lines: 30, functions: 12 };

/** They are looked for in the changed file and in those that it imports. `text` is the whole function. */
export async function calleesOf(files: FileDiff[], changed: ChangedFunction[], graph: ImportGraph): Promise<Use[]> {
  const wanted = new Map<string, Set<string>>();
  for (const file of files.filter(countsAsSource)) {
    const lines = file.hunks.flatMap(({ added, removed }) => [...added, ...removed]).join("\n");
    // A function that is handed to another is called too.
    const words = lines.match(/[\w$]+(?=\()|(?<=map\()[\w$]+/g) ?? [];
    for (const path of [file.path, ...(graph.imports.get(file.path) ?? []).flatMap((link) => link.files)])
      if (isProductFile(path)) wanted.set(path, new Set([...(wanted.get(path) ?? []), ...words]));
  }
  const callees: Use[] = [];
  for (const [path, words] of [...wanted].slice(0, MOST.files)) {
    const code = graph.texts.get(path) ?? "";
    if (code.length > MOST.characters) continue;
    const declared = (await functionsIn(path, code)) ?? [];
    for (const { word, from, to } of declared) {
      const isShown = changed.some((each) => each.path === path && each.word && each.from <= to && from <= each.to);
      // Several methods of one name leave open which is called.
      const isClear = declared.filter((each) => each.word === word).length === 1;
      if (words.has(word) && isClear && !isShown && to - from < MOST.lines)
        callees.push({
          path,
          line: from,
          text: code
            .split(/\r?\n/)
            .slice(from - 1, to)
            .join("\n"),
        });
    }
  }
  return callees.slice(0, MOST.functions);
}
