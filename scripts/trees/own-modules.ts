// The names under which a project's own code can be imported.

import { listFiles } from "../git/contents.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import { partsOf } from "../languages/list.ts";
import type { Tree } from "../model/review.ts";

/** Returns a test for whether an import's specifier names something in one of these trees. */
export async function ownModules(
  privateRepo: PrivateRepository,
  trees: Tree[],
): Promise<(specifier: string) => boolean> {
  const names = new Set<string>();
  for (const tree of trees) {
    for (const path of await listFiles(privateRepo, tree.commit)) {
      const declared = partsOf("imports").flatMap((imports) => imports.namesOf?.(tree.path, path) ?? []);
      for (const name of [...declared, ...path.split("/").slice(0, -1).slice(0, 1)]) if (name) names.add(name);
    }
  }
  return (specifier) => {
    const ends = [...specifier.matchAll(/[./]|$/g)].map((match) => match.index);
    return ends.some((end) => names.has(specifier.slice(0, end)));
  };
}
