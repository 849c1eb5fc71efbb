// Runs the `--setup` command in a tree.

import { join } from "node:path";
import type { Exit } from "../base/command.ts";
import type { Tree } from "../model/review.ts";
import { contextIn } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";

const LIMIT_MS = 30 * 60_000;

/** Returns its exit if it fails. */
export async function runSetup(job: JobContext, tree: Tree): Promise<Exit | undefined> {
  const { setup = "", declared } = job.review;
  const shell = setup.replaceAll("{side}", tree.side);
  const exit = await contextIn(job, tree, () => LIMIT_MS).exec({
    shell,
    cwd: join(tree.path, declared.cwd),
    role: "support",
  });
  return exit.code === 0 ? undefined : exit;
}
