// The names under which a project's own code can be imported.

import { basename, join } from "node:path";
import { readJson, readText } from "../base/read.ts";
import { gitList } from "../git/git.ts";
import type { PrivateRepository } from "../git/private-repository.ts";
import type { Tree } from "../model/review.ts";

/** Returns a test for whether an import's specifier names something in one of these trees. */
export async function ownModules(
  privateRepo: PrivateRepository,
  trees: Tree[],
): Promise<(specifier: string) => boolean> {
  const names = new Set<string>();
  for (const tree of trees) {
    for (const path of await gitList(
      privateRepo.path,
      ["ls-tree", "-r", "-z", "--name-only", tree.commit],
      privateRepo.own(),
    )) {
      for (const name of importNames(tree.path, path)) if (name) names.add(name);
    }
  }
  return (specifier) => {
    const ends = [...specifier.matchAll(/[./]|$/g)].map((match) => match.index);
    return ends.some((end) => names.has(specifier.slice(0, end)));
  };
}

function importNames(tree: string, path: string): (string | undefined)[] {
  const name = basename(path);
  if (name === "package.json") return [readJson<{ name?: string }>(join(tree, path))?.name];
  if (name === "go.mod") return [/^module\s+"?([^\s"]+)/m.exec(readText(join(tree, path)) ?? "")?.[1]];
  if (/^[jt]sconfig.*\.json$/.test(name)) {
    return [...(readText(join(tree, path)) ?? "").matchAll(/"([^"*]+?)(?:\/\*)"\s*:\s*\[/g)].map((alias) => alias[1]);
  }
  const folders = path.split("/").slice(0, -1);
  return name.endsWith(".py") ? [...folders, name.slice(0, -3)] : folders.slice(0, 1);
}
