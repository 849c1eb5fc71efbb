// Times a whole review against what comparable tools do: one runner process for each test on each side, and the same reruns.

import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { RERUNS } from "../../scripts/model/steadiness.ts";
import { Sandbox } from "../sandbox.ts";
import { median, type Row, timed } from "./row.ts";

export interface Workload {
  runner: string;
  /** For `start`, `verify` and `report` together, and for `verify` alone. */
  goals: { review?: number; verify?: number };
  /** The declared command. With a file's path after it, it is the baseline's command too. */
  argv: string[];
  /** A folder whose node_modules holds the runner. */
  modules?: string;
  files: Record<string, string>;
  source: string;
  code(bugBelow: number): string;
  test(name: string, input: number): { path: string; code: string };
}

export function benchReview(workload: Workload, tests: number, catches: number, repeats: number): Row[] {
  const pairs = Array.from({ length: repeats }, () => timePair(workload, tests, catches));
  return (["review", "verify"] as const).flatMap((part) => {
    const goal = workload.goals[part];
    const ratios = pairs.map((pair) => pair[part] / pair.theirs);
    const value = median(ratios);
    const pair = pairs[ratios.indexOf(value)] as Pair;
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    const detail = `${(pair[part] / 1000).toFixed(1)} s against ${(pair.theirs / 1000).toFixed(1)} s in ${pair.calls} calls; ${range}`;
    return goal ? [{ measure: `${part}, ${workload.runner}, ${tests} tests`, value, goal, detail }] : [];
  });
}

/** Milliseconds, and the baseline's runner calls. */
type Pair = Record<"review" | "verify" | "theirs" | "calls", number>;

/** One fresh review, and then its baseline. */
function timePair(workload: Workload, tests: number, catches: number): Pair {
  const { runner, argv, source, modules } = workload;
  const sandbox = new Sandbox();
  try {
    const existing = workload.test("existing", 99);
    const parent = {
      ...workload.files,
      ".gitignore": "node_modules\n",
      [source]: workload.code(0),
      [existing.path]: existing.code,
    };
    sandbox.change(parent, { [source]: workload.code(catches) });
    if (modules) symlinkSync(join(modules, "node_modules"), join(sandbox.repo, "node_modules"));
    const [startMs, started] = timed(() =>
      sandbox.json<{ review: string; trees: Record<string, string> }>(
        "start",
        "--no-cache",
        "--test-command",
        argv.join(" "),
      ),
    );
    const { review, trees } = started;
    try {
      const planned = Array.from({ length: tests }, (_, n) => ({ name: `case${n}`, ...workload.test(`case${n}`, n) }));
      const risks = planned.map((test) => ({ risk: test.name, location: `${source}:1`, severity: "high", test }));
      const intents = Array.from({ length: Math.ceil(tests / 3) }, (_, n) => ({
        intent: "i",
        invariants: "v",
        risks: risks.slice(3 * n, 3 * n + 3),
      }));
      sandbox.write({ "plan.yaml": JSON.stringify({ intents }) }, review);
      const [verifyMs, result] = timed(() =>
        sandbox.json<{ tests: { verdict: string }[] }>("verify", review, "--no-mutants", "--wait"),
      );
      const [reportMs] = timed(() => sandbox.step("report", review, "--wait"));
      const expected = planned.map((_, n) => (n < catches ? "catching" : "passing"));
      if (result.tests.map((test) => test.verdict).join() !== expected.join())
        throw new Error(`Wrong verdicts: ${JSON.stringify(result.tests)}`);

      // In the same trees, after `verify` has warmed every cache.
      let calls = 0;
      const passes = (tree: string, path: string): boolean => {
        calls++;
        const [program = "", ...args] = argv;
        const local = join(tree, "node_modules/.bin", program);
        return (
          spawnSync(existsSync(local) ? local : program, [...args, path], {
            cwd: tree,
            env: sandbox.env,
            stdio: "ignore",
          }).status === 0
        );
      };
      const isCatch = (path: string): boolean =>
        Object.values(trees)
          .map((tree) => passes(tree, path))
          .join() === "true,false";
      const [theirs, found] = timed(() =>
        planned.filter(({ path, code }) => {
          for (const tree of Object.values(trees)) sandbox.write({ [path]: code }, tree);
          return isCatch(path) && Array.from({ length: RERUNS }).every(() => isCatch(path));
        }),
      );
      if (found.length !== catches) throw new Error(`The baseline found ${found.length} catches with ${runner}.`);
      if (process.env.JIT_REVIEW_DEBUG) console.error({ startMs, verifyMs, reportMs, theirs });
      return { review: startMs + verifyMs + reportMs, verify: verifyMs, theirs, calls };
    } finally {
      sandbox.step("discard", review);
    }
  } finally {
    sandbox.remove();
  }
}
