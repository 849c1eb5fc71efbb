// Runs the command of `probe --build` once for each side, and lays what it made over that side's later runs.

import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { copy } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { noVerdict } from "../base/stop.ts";
import { lastLines } from "../base/text.ts";
import type { Tree } from "../model/review.ts";
import type { Overlay } from "../trees/overlay.ts";
import { isIncremental } from "../trees/reset.ts";
import { inTree, type Setting } from "./in-tree.ts";
import type { JobContext } from "./job-context.ts";
import { keepRun, keptRun } from "./kept.ts";

const LIMIT_MS = 30 * 60_000;

/** The setting with the build's files. Code that a mutant, a fix or an undoing has changed is built in its own run. */
export async function withBuild(
  job: JobContext,
  tree: Tree,
  setting: Setting,
  build: string | undefined,
): Promise<Setting> {
  if (!build) return setting;
  const source = setting.control ? job.review.trees.parent : tree;
  const folder = join(job.review.folder, "built", hash(`${source.commit} ${source.side} ${build}`));
  const list = `${folder}.json`;
  if (!keptRun(list)) {
    const made: string[] = [];
    const beforeReset = (path: string, full: string): void => {
      if (entryAt(full)?.isDirectory()) return;
      copy(full, join(folder, path));
      made.push(path);
    };
    const { value: exit } = await inTree(job, source, { limitMs: () => LIMIT_MS, beforeReset }, ({ context }) =>
      context.exec({ shell: build, cwd: context.tree, role: "support" }),
    );
    if (exit.code !== 0)
      throw noVerdict(
        "build-failed",
        `--build failed on the ${source.side}:\n${lastLines(exit.output)}`,
        `Mend that command, and probe again. Log: ${exit.log}`,
      );
    keepRun(list, made);
  }
  if (setting.overlay || isIncremental(tree)) return { ...setting, build };
  const overlay: Overlay = new Map(keptRun<string[]>(list)?.map((path) => [path, { copyOf: join(folder, path) }]));
  return { ...setting, overlay };
}
