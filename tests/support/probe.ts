// Runs a probe on two plain folders, without a whole review.

import { join } from "node:path";
import { compare } from "../../scripts/evidence/probe.ts";
import { observe, observedIn } from "../../scripts/runs/probe.ts";
import { layOutProbe, readProbe } from "../../scripts/runs/probe-script.ts";
import { contextOver } from "./context.ts";
import { tempFolder, writeFiles } from "./repo.ts";

export async function probeBoth(name, code, parent, changes, { limitMs = 60_000, runs = 1, ...options } = {}) {
  const folder = tempFolder();
  writeFiles(folder, { [name]: code });
  const sides = [parent, { ...parent, ...changes }].map(async (files) => {
    const tree = tempFolder();
    writeFiles(tree, files);
    const script = layOutProbe(name, readProbe(join(folder, name)), {
      tree,
      steps: [],
      cwd: "",
      ...options,
    });
    writeFiles(tree, script.files);
    const context = contextOver(tree, { limitMs });
    return Promise.all(Array.from({ length: runs }, () => observe(context, script).then(observedIn)));
  });
  return compare(...(await Promise.all(sides)));
}

export const countsOf = (result) => Object.fromEntries(result.groups.map(({ kind, count }) => [kind, count]));
