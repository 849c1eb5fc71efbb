// The programs that a project offers on the command line.

import type { Program } from "./language.ts";
import { partsOf } from "./list.ts";

/** `folders` are from `root`, the nearest first. */
export function programsIn(root: string, folders: string[]): Program[] {
  const all = [...new Set(folders)].flatMap((folder) =>
    partsOf("commandLine").flatMap(({ programs }) => programs(root, folder)),
  );
  return all.filter(({ name }, at) => /^\w[\w.+-]*$/.test(name) && all.findIndex((each) => each.name === name) === at);
}
