// Gives a fresh checkout what git does not track, so that it runs its own code and writes only to itself.

import { join, relative } from "node:path";
import { isFolder } from "../base/disk.ts";
import type { Dependencies, NewTree } from "../languages/lending.ts";
import { partsOf } from "../languages/list.ts";
import type { EnvChanges } from "../languages/relocation.ts";
import { type Moves, moveVariables, staying } from "../languages/relocation.ts";
import { noteOn } from "../model/note.ts";
import { carryInputs } from "./inputs.ts";
import { Copier } from "./package-copier.ts";
import { linkSiblings } from "./siblings.ts";
import { type Survey, survey } from "./survey.ts";

export async function addDependencies(newTree: NewTree): Promise<Dependencies> {
  const { repo, ignored, env } = newTree;
  const found = survey(repo, ignored);
  const moves = movesFor(newTree, found);
  const packages = new Copier(newTree.room);
  const notes = [...carryInputs(newTree, found, moves, packages), ...linkSiblings(newTree)];
  const rules = partsOf("dependencies");
  const { installed } = found;
  const moved = moveVariables([...rules.flatMap((each) => each.moves?.(newTree, installed) ?? []), ...moves], env);
  const changes: EnvChanges = Object.assign(
    {},
    moved,
    ...rules.map((each) => each.lend?.({ ...newTree, installed, moves, moved, packages })),
  );
  const differences = Object.entries(changes).filter(([name, value]) => value !== (env[name] ?? null));
  await packages.finish();
  notes.push(
    ...noteOn(
      "packages-linked",
      packages.refused.map((path) => relative(repo, path)),
    ),
  );
  const { borrowed, copies } = packages;
  const tooLarge = found.tooLarge.filter((path) => !found.vendored.includes(path));
  return { env: Object.fromEntries(differences), outputs: found.outputs.sort(), tooLarge, borrowed, copies, notes };
}

/** The checkout becomes the tree, except for folders with no counterpart there, such as an installed toolchain. */
function movesFor({ repo, tree, store }: NewTree, found: Survey): Moves {
  const absent = [...found.unrelated, ...found.tooLarge];
  return [[repo, tree], ...staying([tree, store, ...absent.map((path) => join(repo, path)).filter(isFolder)])];
}
