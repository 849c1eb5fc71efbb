// What surrounds each command in a tree: its variables, its temp folder and the sandbox.

import { dirname } from "node:path";
import type { Env } from "../base/command.ts";
import { cleanEnv } from "../base/environment.ts";
import type { Sandbox } from "../base/sandbox.ts";
import { findSandbox, sandboxAdvice } from "../base/sandbox.ts";
import { noVerdict } from "../base/stop.ts";
import { watchFiles } from "../git/watch.ts";
import type { Note } from "../model/note.ts";
import { noteOn } from "../model/note.ts";
import type { Review, Started, Tree } from "../model/review.ts";
import { variablesOf } from "../trees/build.ts";
import { watchBelow } from "../trees/package-digest.ts";

/** Beside the tree, under a name as short as a socket's path needs. */
export const tempOf = ({ path }: Tree): string => `${dirname(path)}0`;

export function environmentOf(review: Started, tree: Tree): Env {
  const temp = tempOf(tree);
  const all = { ...cleanEnv(), TMPDIR: temp, TMP: temp, TEMP: temp, ...variablesOf(review, tree.side), ...tree.env };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)) as Env;
}

let found: { sandbox: Sandbox | undefined } | undefined;
let confines: boolean | undefined;

export function sandboxOf({ noSandbox, noNetwork }: Pick<Started, "noSandbox" | "noNetwork">): Sandbox | undefined {
  found ??= { sandbox: noSandbox && !noNetwork ? undefined : findSandbox({ noNetwork: Boolean(noNetwork) }) };
  if (noNetwork && !found.sandbox) {
    throw noVerdict(
      "no-sandbox",
      "--no-network needs a sandbox, and none works here.",
      `${sandboxAdvice()} Or start again without that flag.`,
    );
  }
  return found.sandbox;
}

/** Whether an `offline` run is kept from every socket, and from writing outside its tree's own folders. */
export function canConfine(review: Started): boolean {
  confines ??= Boolean(sandboxOf(review) && findSandbox({ confinedTo: [] }));
  return confines;
}

/** The words that put a command in the sandbox; none where there is no sandbox. */
export function sandboxPrefix(review: Started, tree: Tree, offline: boolean = false): string[] {
  const confinedTo = offline && canConfine(review) ? [dirname(tree.path), tempOf(tree), tree.store] : undefined;
  const noNetwork = Boolean(review.noNetwork);
  const readOnly = review.noSandbox ? [] : [review.repo, dirname(review.repository.objects), ...tree.borrowed];
  return sandboxOf(review)?.prefix({ readOnly: [...new Set(readOnly)], noNetwork, confinedTo }) ?? [];
}

/** Returns a function that notes the user's files that have changed since, where nothing could prevent it. */
export async function watchCheckout(review: Review): Promise<() => Promise<Note[]>> {
  if (!review.noSandbox && sandboxOf(review)) return async () => [];
  const packages = [...new Set(review.trees.diff.borrowed)];
  const mayBeWritten = watchBelow(packages);
  const changed = await watchFiles(review.repo);
  return async () => noteOn("files-changed", await changed((await mayBeWritten()) ? packages : []));
}
