// Gives a fresh checkout what git does not track, so that it runs its own code and writes only to itself.

import { join } from "node:path";
import { realPath } from "../base/authority.ts";
import { entryAt, isFolder } from "../base/disk.ts";
import { copy } from "../base/files.ts";
import type { Dependencies, NewTree, PackageCopier } from "../languages/lending.ts";
import { LANGUAGES, partsOf } from "../languages/list.ts";
import type { EnvChanges } from "../languages/relocation.ts";
import { type Moves, moveVariables, staying } from "../languages/relocation.ts";
import { carryInputs } from "./inputs.ts";
import { type Copier, type PackageCopy, writePackages } from "./packages.ts";
import { linkSiblings } from "./siblings.ts";
import { type Survey, survey } from "./survey.ts";

export async function addDependencies(newTree: NewTree, copier: Copier): Promise<Dependencies> {
  const { repo, ignored, env } = newTree;
  const found = survey(repo, ignored);
  const moves = movesFor(newTree, found);
  const borrowed: string[] = [];
  const copies: PackageCopy[] = [];
  const packages: PackageCopier = {
    borrow: (folder) => borrowed.push(realPath(folder)),
    copy: (from, to, skip) =>
      entryAt(from)?.isDirectory() ? copies.push(copier.copy(from, to, skip)) : copy(from, to),
  };
  const notes = [...carryInputs(newTree, found, moves, packages), ...linkSiblings(newTree)];
  const rules = partsOf("dependencies");
  const { installed } = found;
  const moved = moveVariables([...rules.flatMap((each) => each.moves?.(newTree, installed) ?? []), ...moves], env);
  const changes: EnvChanges = Object.assign(
    {},
    moved,
    ...LANGUAGES.map(({ name, dependencies }) => {
      const lends = !newTree.ownInstall && !newTree.notLent.includes(name);
      return dependencies?.lend?.({ ...newTree, installed, moves, moved, packages, lends });
    }),
  );
  const differences = Object.entries(changes).filter(([name, value]) => value !== (env[name] ?? null));
  await copier.finish();
  writePackages(newTree.store, { repo, copies });
  const tooLarge = found.tooLarge.filter((path) => !found.vendored.includes(path));
  return { env: Object.fromEntries(differences), outputs: found.outputs.sort(), tooLarge, borrowed, notes };
}

/** The checkout becomes the tree, except for folders with no counterpart there, such as an installed toolchain. */
function movesFor({ repo, tree, store }: NewTree, found: Survey): Moves {
  const absent = [...found.unrelated, ...found.tooLarge];
  return [[repo, tree], ...staying([tree, store, ...absent.map((path) => join(repo, path)).filter(isFolder)])];
}
