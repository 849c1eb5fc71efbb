// Runs the `--setup` command, or another install, in a tree.

import { join } from "node:path";
import type { Exit } from "../base/command.ts";
import type { Build, Tree } from "../model/review.ts";
import { contextIn } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";

const LIMIT_MS = 30 * 60_000;

export function runSetup(job: JobContext, tree: Tree): Promise<Exit | undefined> {
  const { setup = "", declared } = job.review;
  return runInstall(job, tree, { shell: setup.replaceAll("{side}", tree.side), cwd: declared.cwd });
}

/** Returns its exit if it fails. */
export async function runInstall(job: JobContext, tree: Tree, { shell, cwd }: Build): Promise<Exit | undefined> {
  const exit = await contextIn(job, tree, () => LIMIT_MS).exec({ shell, cwd: join(tree.path, cwd), role: "support" });
  return exit.code === 0 ? undefined : exit;
}
