// Builds a second tree for a side whose first is held by the background, so that no step waits for the project's suite.

import type { Side } from "../model/change.ts";
import type { Review, Tree } from "../model/review.ts";
import { JobContext, type Worker } from "../runs/job-context.ts";
import { placeOf } from "../store/folder.ts";
import { load, store } from "../store/state.ts";
import { type Built, buildTrees } from "../trees/build.ts";
import { finishTree } from "./scope.ts";

const spares: Partial<Record<Side, Promise<Tree>>> = {};

/** Undefined where a second tree would cost an install, or would meet the first in its database. */
export function spareTrees(review: Review, worker: Worker): Worker["spareTree"] {
  const { folder, setup, sharesServices, env = {} } = review;
  if (setup || sharesServices || Object.values(env).some((value) => value.includes("{side}"))) return undefined;
  const build = async (side: Side): Promise<Tree> => {
    const order = { ...placeOf(review, `spare-${side}`), commit: review.commits[side], side };
    const [built] = (await buildTrees(review, [order])).built as [Built];
    await finishTree(new JobContext(review, worker), built);
    store(folder, "spares", { ...load(folder, "spares"), [side]: built.tree });
    return built.tree;
  };
  return async (side) => {
    spares[side] ??= Promise.resolve(load(folder, "spares")?.[side] ?? build(side));
    return spares[side];
  };
}
