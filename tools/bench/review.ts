// Times a review against the same work done by hand: two checkouts with linked packages, and one script run once in each.

import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import type { ShownLead } from "../../scripts/model/lead.ts";
import { Sandbox } from "../sandbox.ts";
import { median, type Row, timed } from "./row.ts";
import { CASES, DIFFERING, type Workload } from "./workloads.ts";

/** Milliseconds. */
type Sample = Record<"first" | "fromStart" | "processor", [ours: number, byHand: number]>;

const MEASURES: [keyof Sample, string, goal: number][] = [
  ["first", "from probe to its first differences", 1.3],
  ["fromStart", "from start to those", 2.5],
  ["processor", "processor time of a proven review", 6],
];

export function benchReview(workload: Workload, caseMs: number, installed: number, repeats: number): Row[] {
  const sandbox = new Sandbox();
  try {
    sandbox.change(
      { ".gitignore": "node_modules\n.venv\n", ...workload.files, ...workload.source(0) },
      workload.source(DIFFERING),
    );
    workload.install?.(sandbox.repo);
    const packages = workload.packages(sandbox.repo);
    const names = Array.from({ length: installed }, (_, n) => `${packages}/p${n % 400}/f${n}.txt`);
    sandbox.write(Object.fromEntries(names.map((name) => [name, name])));
    // The first review fills the caches.
    const [, ...samples] = Array.from({ length: repeats + 1 }, (_, n) => sample(sandbox, workload, n > 0 ? caseMs : 0));
    return MEASURES.map(([field, name, goal]) => {
      const ratios = samples.map(({ [field]: [ours, byHand] }) => ours / byHand);
      const value = median(ratios);
      const [ours, byHand] = (samples[ratios.indexOf(value)] as Sample)[field].map((ms) => (ms / 1000).toFixed(1));
      const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
      return { measure: `${workload.runner}: ${name}`, value, goal, detail: `${ours} s against ${byHand} s; ${range}` };
    });
  } finally {
    sandbox.remove();
  }
}

/** Of the whole machine, since the worker is no child of ours. */
const busyMs = (): number => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);

function sample(sandbox: Sandbox, workload: Workload, caseMs: number): Sample {
  const { file } = workload;
  const script = workload.script(caseMs, true);
  const review = (
    flags: string[],
    probeFlags: string[],
    rest: (folder: string, leads: ShownLead[]) => void,
  ): number[] => {
    const [startMs, { review: folder }] = timed(() =>
      sandbox.json<{ review: string }>("start", "--test-command", workload.command, ...flags),
    );
    try {
      const [probeMs, printed] = timed(() =>
        sandbox.pipe(script, "probe", folder, file, "--stdin", "--json", ...probeFlags),
      );
      const leads = (JSON.parse(printed).leads as ShownLead[]).filter(({ kind }) => kind === "probe");
      if (leads.length !== DIFFERING)
        throw new Error(`${leads.length} of ${CASES} cases differ with ${workload.runner}.`);
      rest(folder, leads);
      return [startMs, probeMs];
    } finally {
      sandbox.step("discard", folder);
    }
  };
  // The first review's baseline must reach the cache.
  const [startMs = 0, probeMs = 0] = review(caseMs > 0 ? [] : ["--wait"], [], () => {});

  const before = busyMs();
  review(["--no-suite", "--replay-seconds", "0"], [], (folder, leads) => {
    const risks = [{ lead: leads.map(({ id }) => id), views: { intent: "bug", callers: "bug" } }];
    const plan = JSON.stringify({ intents: [{ intent: "Tidy", invariants: "Results stay", risks }] });
    const report = sandbox.pipe(plan, "verify", folder, "--plan", "-", "--wait");
    if (!report.includes(`JIT Review: ${DIFFERING} catching tests`)) throw new Error(`Wrong report: ${report}`);
  });
  const processorMs = busyMs() - before;
  const hand = byHand(sandbox, workload, caseMs);
  return {
    first: [probeMs, hand.runMs],
    fromStart: [startMs + probeMs, hand.checkoutMs + hand.runMs],
    processor: [processorMs, hand.processorMs],
  };
}

function byHand(
  sandbox: Sandbox,
  workload: Workload,
  caseMs: number,
): Record<"checkoutMs" | "runMs" | "processorMs", number> {
  const before = busyMs();
  const shell = (line: string, cwd: string): string =>
    execFileSync("sh", ["-c", line], { cwd, env: sandbox.env, encoding: "utf8" });
  const [checkoutMs, trees] = timed(() =>
    ["HEAD", "$(git write-tree)"].map((revision) => {
      const tree = shell(
        `tree=$(mktemp -d) && git archive ${revision} | tar -xC "$tree" && printf %s "$tree"`,
        sandbox.repo,
      );
      for (const name of ["node_modules", ".venv"])
        if (existsSync(join(sandbox.repo, name))) symlinkSync(join(sandbox.repo, name), join(tree, name));
      sandbox.write({ [workload.file]: workload.script(caseMs, false) }, tree);
      return tree;
    }),
  );
  const [runMs, [parent = [], diff = []]] = timed(() =>
    trees.map((tree) => shell(workload.byHand, tree).match(/^case .*/gm) ?? []),
  );
  if (parent.length !== CASES || diff.filter((line, at) => line !== parent[at]).length !== DIFFERING)
    throw new Error(`By hand, ${workload.runner} gave ${parent} and ${diff}.`);
  return { checkoutMs, runMs, processorMs: busyMs() - before };
}
