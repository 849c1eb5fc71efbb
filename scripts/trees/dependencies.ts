// Gives a fresh checkout what git does not track, so that it runs its own code and writes only to itself.

import { join } from "node:path";
import type { Env } from "../base/command.ts";
import { isFolder } from "../base/disk.ts";
import { lendModules } from "../languages/javascript/dependencies/node-modules.ts";
import type { Dependencies, EnvChanges, NewTree } from "../languages/lending.ts";
import { findEnvironments, lendEnvironments } from "../languages/python/dependencies/lend.ts";
import { sitePackagesOf } from "../languages/python/dependencies/virtual-environments.ts";
import { type Moves, moveVariables } from "../languages/relocation.ts";
import { furnishCompilers } from "./compilers.ts";
import { carryInputs } from "./inputs.ts";
import { linkSiblings } from "./siblings.ts";
import { type Survey, survey } from "./survey.ts";

export type { Dependencies, NewTree } from "../languages/lending.ts";
export { dependencyStamp } from "./stamp.ts";

export async function addDependencies(newTree: NewTree): Promise<Dependencies> {
  const { repo, ignored, env } = newTree;
  const found = survey(repo, ignored);
  const moves = movesFor(newTree, found);
  const notes = [...carryInputs(newTree, found, moves), ...linkSiblings(newTree)];
  const environments = findEnvironments(newTree, found.environments);
  const packages = environments.flatMap(([from]) => sitePackagesOf(from));
  const moved = moveVariables([...environments, ...staying(packages), ...moves], env);
  const changes: EnvChanges = {
    ...moved,
    ...lendModules(newTree, found.modules),
    ...lendEnvironments(newTree, environments, moves, moved),
    ...furnishCompilers(newTree, { ...env, ...moved } as Env),
  };
  const differences = Object.entries(changes).filter(([name, value]) => value !== (env[name] ?? null));
  return { env: Object.fromEntries(differences), outputs: found.outputs.sort(), notes };
}

/** The checkout becomes the tree, except for folders with no counterpart there, such as an installed toolchain. */
function movesFor({ repo, tree, store }: NewTree, found: Survey): Moves {
  const absent = [...found.unrelated, ...found.tooLarge].filter((path) => !path.endsWith("__pycache__"));
  return [[repo, tree], ...staying([tree, store, ...absent.map((path) => join(repo, path)).filter(isFolder)])];
}

function staying(folders: string[]): Moves {
  return folders.map((path) => [path, path]);
}
