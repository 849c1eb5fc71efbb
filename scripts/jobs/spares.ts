// Finds trees for a step that comes while the background is at work, so that it waits for neither baseline nor suite.

import { setTimeout as sleep } from "node:timers/promises";
import { SIDES, type Side } from "../model/change.ts";
import type { Review } from "../model/review.ts";
import { JobContext, type Worker } from "../runs/job-context.ts";
import { placeOf } from "../store/folder.ts";
import { load, store } from "../store/state.ts";
import { buildTrees } from "../trees/build.ts";
import { finishTree } from "./scope.ts";

/** A run often ends sooner than another tree could be built. */
const LEAST_WAIT_MS = 1000;

/** The search for leads pauses after its present run. A side whose tree stays busy gets a spare one. */
export async function besideBackground(review: Review, worker: Worker, background: Promise<unknown>): Promise<Review> {
  // A second parent would meet the first in its database.
  if (
    review.setup ||
    review.sharesServices ||
    Object.values(review.env ?? {}).some((value) => value.includes("{side}"))
  ) {
    await background;
    return review;
  }
  worker.turns.goFirst();
  const spares = load(review.folder, "spares") ?? {};
  const freed = { parent: worker.baselineEnded, diff: worker.turns.whenFree(review.trees.diff.path) };
  const patienceMs = Math.max(LEAST_WAIT_MS, (review.buildMs ?? 0) / 2);
  const staysBusy = (side: Side): Promise<boolean> =>
    Promise.race([freed[side].then(() => false), sleep(spares[side] ? 0 : patienceMs, true, { ref: false })]);
  const answers = await Promise.all(SIDES.map(staysBusy));
  const busy = SIDES.filter((_, at) => answers[at]);
  const lacking = busy.filter((side) => !spares[side]);
  if (lacking.length > 0) {
    worker.progress("building spare trees, since the project's suite is running");
    const { built } = await buildTrees(
      review,
      lacking.map((side) => ({ ...placeOf(review, `spare-${side}`), commit: review.commits[side], side })),
    );
    for (const each of built) {
      await finishTree(new JobContext(review, worker), each);
      spares[each.tree.side] = each.tree;
    }
    store(review.folder, "spares", spares);
  }
  return { ...review, trees: { ...review.trees, ...Object.fromEntries(busy.map((side) => [side, spares[side]])) } };
}
