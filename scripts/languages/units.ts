// Splits a batch by the unit that a compiler builds (a Go package, a crate, a Java module), and runs each in turn.

import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../base/authority.ts";
import { upwards } from "../command/follow/step.ts";
import { mergeCoverage } from "../model/line-coverage.ts";
import { indexBy } from "./links.ts";
import type { Invocation, Request, RunResults } from "./runner.ts";

export function fromRoot(tree: string, path: string): string {
  return relative(tree, path).split(sep).join("/");
}

/** A path that a runner printed, from the tree's root, if it names a file there. */
export function fileInTree(tree: string, cwd: string, printed: string | undefined): string | undefined {
  const path = printed && resolve(cwd, printed);
  return path && isInside(tree, path) && existsSync(path) ? fromRoot(tree, path) : undefined;
}

/** The nearest folder of the tree, from this one upwards, that holds one of these files. */
export function nearestWith(tree: string, folder: string, ...manifests: string[]): string | undefined {
  const folders = isInside(tree, folder) ? upwards(tree, folder) : [];
  return folders.find((at) => manifests.some((name) => existsSync(join(at, name))));
}

/** `unitOf` is given a file's absolute folder. */
export async function runByUnit(
  request: Request,
  unitOf: (folder: string) => string,
  run: (unit: string, files: string[]) => Promise<RunResults>,
): Promise<RunResults> {
  const units = indexBy(request.files, (file) => [unitOf(dirname(join(request.context.tree, file)))]);
  const all: RunResults[] = [];
  for (const [unit, files] of units) all.push(await run(unit, files));
  return all.reduce((total, { outcomes, exit, coverage }) => ({
    outcomes: new Map([...total.outcomes, ...outcomes]),
    exit: { ...(total.exit.code === 0 ? exit : total.exit), ms: total.exit.ms + exit.ms },
    coverage: mergeCoverage([total.coverage, coverage]),
  }));
}

/** How deep the deepest folder is that the arguments name and that holds the file; 0 when there is none. */
export function namedDepth({ argv, cwd }: Invocation, path: string): number {
  const folders = argv.slice(1).flatMap((word) => {
    const fixed = resolve(cwd, word.replace(/[^/]*([*?{[]|\.\.\.).*$/s, ""));
    return word.startsWith("-") ? [] : [/\.\w+$/.test(fixed) ? dirname(fixed) : fixed];
  });
  return Math.max(0, ...folders.filter((each) => isInside(each, path)).map((each) => relative(cwd, each).length));
}
