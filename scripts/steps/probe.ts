// Runs one script twice on each tree, and shows where the diff's observations differ from the parent's.

import { basename, join, resolve } from "node:path";
import { replaceFile } from "../base/files.ts";
import { hash } from "../base/hash.ts";
import { readBytes } from "../base/read.ts";
import { masked } from "../base/secrets.ts";
import { badInput, noVerdict } from "../base/stop.ts";
import { clip, stepCommand } from "../base/text.ts";
import { compare, type ProbeResult } from "../evidence/probe.ts";
import { watchFiles } from "../git/watch.ts";
import { isProductFile } from "../languages/file-roles.ts";
import { pathOn, type Side } from "../model/change.ts";
import { renderProbe } from "../render/probe.ts";
import { type Observed, observe } from "../runs/probe.ts";
import { readProbe } from "../runs/probe-script.ts";
import { runBuilds } from "../runs/run-files.ts";
import { openStarted } from "../store/folder.ts";
import { load, store } from "../store/state.ts";
import { canaryOver } from "../trees/canary.ts";
import { type Overlay, withOverlay } from "../trees/overlay.ts";
import { awaitJob, deadlineOf } from "../worker/await.ts";
import type { Lab } from "../worker/lab.ts";
import { requireBaseline } from "./baseline-gate.ts";
import type { Output, Waiting } from "./step.ts";

interface ProbeOptions extends Waiting {
  at?: string;
  run?: string;
}

interface ProbeInput {
  file: string;
  /** Of the file's content, so that an edited probe is a new job. */
  digest: string;
  at?: string;
  run?: string;
}

type Summary = Omit<ProbeResult, "all"> & { file: string };

export async function probe(path: string, file: string, options: ProbeOptions): Promise<Output> {
  const review = openStarted(path);
  const deadline = deadlineOf(options);
  const content = readBytes(resolve(file));
  if (!content)
    throw badInput(
      "probe-missing",
      `The probe ${file} is not a file.`,
      `Write it in ${review.folder}, and give its path.`,
    );
  await requireBaseline(review, deadline);
  const input: ProbeInput = { file: resolve(file), digest: hash(content), at: options.at, run: options.run };
  const result = await awaitJob<Summary>(review.folder, "probe", input, deadline);
  const all = result.differences > 0 ? [`Every difference is in ${result.file}`] : [];
  const next = `Next: turn each difference that matters into a test in plan.yaml, then run ${stepCommand("verify", review.folder)}`;
  return { json: result, text: [renderProbe(result), ...all, next].join("\n") };
}

export async function probeJob(lab: Lab, input: ProbeInput): Promise<Summary> {
  const { folder, trees, declared, files, repo } = lab.review;

  const script = readProbe(input.file, {
    tree: trees.parent.path,
    run: input.run,
    at: input.at,
    testCommand: declared.command,
    cwd: declared.cwd,
  });
  const placed = Object.entries(script.files).map(([path, code]) => [path, Buffer.from(code)] as const);
  const warnings = await watchFiles(repo);

  /** Returns the output of a build that failed, in place of observations. */
  const runOn = (side: Side, times: number, edits: Overlay = new Map()): Promise<Observed[] | string> =>
    withOverlay(trees[side].path, edits, async () => {
      const context = lab.context(trees[side]);
      const failed = await runBuilds(context, lab.declared);
      if (failed) return clip(failed.output.trim().slice(-1500), 1500);
      return withOverlay(context.tree, new Map(placed), async () => {
        const runs: Observed[] = [];
        // A second hang would show nothing new, at the price of another time limit.
        while (runs.length < times && runs.at(-1)?.ending !== "hung") {
          const began = performance.now();
          runs.push(await observe(context, script));
          if (runs.at(-1)?.ending !== "hung") lab.limits.saw(context.tree, performance.now() - began);
        }
        return runs;
      });
    });
  const observed = async (side: Side): Promise<Observed[]> => {
    const runs = await runOn(side, 2);
    if (typeof runs === "string")
      throw noVerdict("build-failed", `The ${side} does not build:\n${runs}`, "Mend the build, or go on with verify.");
    return runs;
  };

  const { all, ...result } = await lab.stage("probe", async () => {
    const parent = await observed("parent");
    lab.limits.setPaced();
    const compared = compare(parent, await observed("diff"));
    if (compared.differences > 0) return compared;
    // No difference is evidence only if the probe runs this tree's copy of the changed code.
    const edits = canaryOver(
      trees.diff.path,
      files.flatMap((file) => pathOn("diff", file) ?? []).filter(isProductFile),
    );
    const broken = edits.size > 0 ? await runOn("diff", 1, edits) : "";
    if (typeof broken === "string" || broken[0]?.ending !== "finished" || compare(parent, broken).differences > 0)
      return compared;
    throw noVerdict(
      "probe-never-reached",
      "The probe saw no difference, but it also saw none with the changed files broken, so it never reached them.",
      "Import the changed code by a path from the repository's root, such as ./src/price.js, and not from the live checkout or an installed copy.",
    );
  });

  result.warnings.push(...(await warnings()));
  const name = basename(input.file);
  const file = join(folder, "probes", `${name}.differences.json`);
  replaceFile(
    file,
    `[\n${masked(all)
      .map((difference) => JSON.stringify(difference))
      .join(",\n")}\n]\n`,
  );
  const { inputs, differences, unsteady } = result;
  const record = {
    file: name,
    inputs,
    differences,
    unsteady,
    warnings: result.warnings,
    cost: lab.stages.probe ?? { calls: 0, ms: 0 },
  };
  store(folder, "probes", [...(load(folder, "probes") ?? []).filter((each) => each.file !== name), masked(record)]);
  return { ...result, file };
}
