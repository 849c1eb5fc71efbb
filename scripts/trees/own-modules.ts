// The names under which a project's own code can be imported.

import { basename, join } from "node:path";
import { readJson, readText } from "../guard/read.ts";
import { gitList } from "../repo/git.ts";
import type { Vault } from "../repo/snapshot.ts";
import type { Tree } from "../review/state.ts";

/** Returns a test for whether an import's specifier names something in one of these trees. */
export async function ownModules(vault: Vault, trees: Tree[]): Promise<(specifier: string) => boolean> {
  const names = new Set<string>();
  for (const tree of trees) {
    for (const path of await gitList(vault.path, ["ls-tree", "-r", "-z", "--name-only", tree.commit], vault.own())) {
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
