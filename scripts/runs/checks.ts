// Runs checks in a tree: in batches, and apart when one spoils the others' results.

import type { Check } from "../model/check.ts";
import type { Outcome } from "../model/outcome.ts";
import type { Tree } from "../model/review.ts";
import { resetUnlessKnown } from "../trees/reset.ts";
import type { CallOptions } from "./call.ts";
import { call } from "./call.ts";
import type { JobContext } from "./job-context.ts";
import { batches, isIsolated } from "./run-files.ts";

/** One check's outcome in one run. `ms` is the whole runner call's time. */
export interface Ran {
  outcome: Outcome;
  log: string;
  ms: number;
  /** It shared a process with its neighbours, or they left files, so the outcome may be their doing. */
  hadNeighbours?: boolean;
}

export const apartKey = (tree: Tree, { name }: Check): string => `${tree.path} ${name}`;

export async function runCheck(job: JobContext, tree: Tree, check: Check, options?: CallOptions): Promise<Ran> {
  return (await runChecks(job, tree, [check], options)).get(check.name) as Ran;
}

/** Each check's outcome, by name. Only the tests of one call lie in the tree at a time. */
export async function runChecks(
  job: JobContext,
  tree: Tree,
  checks: Check[],
  options: CallOptions = {},
): Promise<Map<string, Ran>> {
  const lacking = checks.filter((check) => check.isNew && (tree.side === "parent" || options.control));
  const ran = new Map<string, Ran>(
    lacking.map(({ name }) => [name, { outcome: { status: "passed", cases: 0 }, log: "", ms: 0 }]),
  );
  await resetUnlessKnown(tree);
  const queue = batchesOf(
    job,
    tree,
    checks.filter((check) => !lacking.includes(check)),
  );
  for (const batch of queue) {
    const { outcomes, log, ms, timedOut, left } = await call(job, tree, batch, options);
    const byName = new Map(outcomes);
    const spoiled: Check[] = [];
    for (const check of batch) {
      const outcome = byName.get(check.name);
      // In a batch it would cost another time limit, and its neighbours their results.
      const hangs = timedOut && outcome?.status === "failed" && outcome.failure.kind === "timeout";
      if (hangs && !options.overlay) job.keptApart.add(apartKey(tree, check));
      const hadNeighbours =
        batch.length > 1 && !check.probe && (left.length > 0 || !isIsolated(job.followed(tree), check.path));
      if (outcome || batch.length === 1)
        ran.set(check.name, { outcome: outcome ?? { status: "absent", reason: `see ${log}` }, log, ms, hadNeighbours });
      else spoiled.push(check);
    }
    queue.push(...splitUp(spoiled, batch.length, timedOut));
  }
  return ran;
}

function batchesOf(job: JobContext, tree: Tree, checks: Check[]): Check[][] {
  const groups = new Map<string, Check[]>();
  for (const check of checks) {
    const { name, path, code, probe, api, fromParent } = check;
    const isApart = !path || job.keptApart.has(apartKey(tree, check));
    const key = JSON.stringify(
      isApart ? name : [code === undefined, fromParent, api && path, probe && [path, code, probe.run, probe.only]],
    );
    groups.set(key, [...(groups.get(key) ?? []), check]);
  }
  return [...groups.values()].flatMap((group) => {
    if (group.length === 1 || group[0]?.probe || group[0]?.api) return [group];
    const paths = batches(
      job.followed(tree),
      group.map(({ path }) => path),
    );
    return paths.map((batch) => group.filter(({ path }) => batch.includes(path)));
  });
}

/** Halving finds one culprit in few calls, but after a hang each wrong half would cost a whole time limit. */
function splitUp(spoiled: Check[], batchSize: number, timedOut: boolean): Check[][] {
  if (spoiled.length === 0) return [];
  if (spoiled.length < batchSize) return [spoiled];
  if (timedOut || spoiled.length <= 3) return spoiled.map((check) => [check]);
  const half = Math.ceil(spoiled.length / 2);
  return [spoiled.slice(0, half), spoiled.slice(half)];
}
