// Gives a fresh checkout what git does not track, so that it runs its own code and writes only to itself.

import { join } from "node:path";
import { isFolder } from "../guard/disk.ts";
import type { Env } from "../runners/runner.ts";
import { furnishCompilers } from "./dependencies/compilers.ts";
import type { EnvChanges, Furnished, Furnishing } from "./dependencies/furnishing.ts";
import { carryInputs } from "./dependencies/inputs.ts";
import { lendModules } from "./dependencies/node-modules.ts";
import { findEnvironments, furnishPython } from "./dependencies/python.ts";
import { type Moves, moveVariables } from "./dependencies/relocation.ts";
import { linkSiblings } from "./dependencies/siblings.ts";
import { type Survey, survey } from "./dependencies/survey.ts";
import { sitePackagesOf } from "./dependencies/virtual-environments.ts";

export type { Furnished, Furnishing } from "./dependencies/furnishing.ts";
export { dependencyStamp } from "./dependencies/stamp.ts";

export async function furnish(furnishing: Furnishing): Promise<Furnished> {
  const { repo, ignored, env } = furnishing;
  const found = survey(repo, ignored);
  const moves = movesFor(furnishing, found);
  const notes = [...carryInputs(furnishing, found, moves), ...linkSiblings(furnishing)];
  const environments = findEnvironments(furnishing, found.environments);
  const packages = environments.flatMap(([from]) => sitePackagesOf(from));
  const moved = moveVariables([...environments, ...staying(packages), ...moves], env);
  const changes: EnvChanges = {
    ...moved,
    ...lendModules(furnishing, found.modules),
    ...furnishPython(furnishing, environments, moves, moved),
    ...furnishCompilers(furnishing, { ...env, ...moved } as Env),
  };
  const differences = Object.entries(changes).filter(([name, value]) => value !== (env[name] ?? null));
  return { env: Object.fromEntries(differences), outputs: found.outputs.sort(), notes };
}

/** The checkout becomes the tree, except for folders with no counterpart there, such as an installed toolchain. */
function movesFor({ repo, tree, store }: Furnishing, found: Survey): Moves {
  const absent = [...found.unrelated, ...found.tooLarge].filter((path) => !path.endsWith("__pycache__"));
  return [[repo, tree], ...staying([tree, store, ...absent.map((path) => join(repo, path)).filter(isFolder)])];
}

function staying(folders: string[]): Moves {
  return folders.map((path) => [path, path]);
}
