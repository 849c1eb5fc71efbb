// Times `verify` against what comparable tools do: one runner process for each test on each side, and the same reruns.

import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { RERUNS } from "../../scripts/model/steadiness.ts";
import { Sandbox } from "../sandbox.ts";
import { median, type Row, timed } from "./row.ts";

export interface Workload {
  runner: string;
  goal: number;
  /** The declared command. With a file's path after it, it is the baseline's command too. */
  argv: string[];
  /** A folder whose node_modules holds the runner. */
  modules?: string;
  files: Record<string, string>;
  source: string;
  code(bugBelow: number): string;
  test(name: string, input: number): { path: string; code: string };
}

export function benchVerify(workload: Workload, tests: number, catches: number, repeats: number): Row[] {
  const pairs = Array.from({ length: repeats }, () => timePair(workload, tests, catches));
  const value = median(pairs.map((pair) => pair.value));
  const ratios = pairs.map((pair) => pair.value.toFixed(2)).sort();
  const detail = `${pairs.find((pair) => pair.value === value)?.detail}; ${ratios[0]} to ${ratios.at(-1)}`;
  return [{ measure: `verify, ${workload.runner}, ${tests} tests`, value, goal: workload.goal, detail }];
}

/** One fresh review, and then its baseline. */
function timePair(workload: Workload, tests: number, catches: number): Pick<Row, "value" | "detail"> {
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
    const started = sandbox.json<{ review: string; trees: Record<string, string> }>(
      "start",
      "--wait",
      "--no-cache",
      "--test-command",
      argv.join(" "),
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
      const [ours, result] = timed(() =>
        sandbox.json<{ tests: { verdict: string }[]; invocations: number }>("verify", review, "--no-mutants", "--wait"),
      );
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
      const detail = `${(ours / 1000).toFixed(1)} s in ${result.invocations} calls, against ${(theirs / 1000).toFixed(1)} s in ${calls}`;
      return { value: ours / theirs, detail };
    } finally {
      sandbox.step("discard", review);
    }
  } finally {
    sandbox.remove();
  }
}
