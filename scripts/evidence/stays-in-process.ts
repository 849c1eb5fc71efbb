// Tells from its imports whether all the code that some checks load is known to stay inside its process.

import { readText } from "../base/read.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { languageOf } from "../languages/list.ts";
import { pathOn } from "../model/change.ts";
import { type Check, fileOf } from "../model/check.ts";
import type { Review } from "../model/review.ts";
import { asBuilt } from "../trees/reset.ts";
import { graphOf } from "./import-graph.ts";

/** Whatever is not known to be harmless counts as an effect. A test may use files, as for its fixtures. */
export async function staysInProcess(review: Review, checks: Check[]): Promise<boolean> {
  const graph = await graphOf(review);
  const textOn = (side: "parent" | "diff", path: string): string | undefined =>
    readText(asBuilt(review.trees[side], path));
  const open: [path: string, code: string | undefined, isTest: boolean][] = [
    ...checks.map((check): (typeof open)[0] => {
      const path = fileOf(check);
      const own = "script" in check ? check.script.code : check.kind === "test" ? check.code : undefined;
      return [
        path,
        own ?? textOn(check.kind === "project-test" && check.fromParent.length ? "parent" : "diff", path),
        true,
      ];
    }),
    ...review.files.flatMap((file) =>
      (["parent", "diff"] as const).flatMap((side): typeof open => {
        const path = pathOn(side, file);
        return path && languageOf(path) && isProductFile(path) ? [[path, textOn(side, path), false]] : [];
      }),
    ),
  ];
  const seen = new Set(open.map(([path]) => path));
  const readers = new Map([...new Set([...seen].map(languageOf))].map((each) => [each, each?.links?.(graph)]));
  for (const [path, code, isTest] of open) {
    const { harmless } = languageOf(path) ?? {};
    const links = code === undefined ? undefined : readers.get(languageOf(path))?.(path, code);
    if (!harmless || !links || harmless.effects.test(code ?? "") || (!isTest && harmless.files.test(code ?? "")))
      return false;
    const isKnown = (name: string): boolean => harmless.modules.test(name) || (isTest && harmless.inTests.test(name));
    if (!links.every(({ outside = [] }) => outside.every(isKnown))) return false;
    for (const file of links.flatMap(({ files }) => files).filter((each) => languageOf(each) && !seen.has(each))) {
      seen.add(file);
      open.push([file, textOn("diff", file), !isProductFile(file)]);
    }
  }
  return true;
}
