// Times `start` on a large repository against plain checkouts, and `status` against an empty Node process.

import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../sandbox.ts";
import { median, type Row, timed } from "./row.ts";

interface Started {
  review: string;
  baselineCached: boolean;
}

const FILES_A_FOLDER = 50;

function fill(sandbox: Sandbox, files: number): void {
  for (let n = 0; n < files; n++) {
    const [folder, content] = [Math.floor(n / FILES_A_FOLDER), `export const value${n} = ${n};\n`];
    const manifest = n % FILES_A_FOLDER === 0;
    sandbox.write({
      [`src/part${folder}/file${n}.js`]: content,
      [`node_modules/package${folder}/${manifest ? "package.json" : `file${n}.js`}`]: manifest
        ? `{ "name": "package${folder}" }`
        : content,
    });
  }
  const code = (rate: number): string => `export function price(total) {\n  return total * ${rate};\n}\n`;
  sandbox.change(
    {
      ".gitignore": "node_modules\n",
      "AGENTS.md": "## Development Commands\n\n- Test: `sh suite.sh`\n",
      // The suite runs on the diff too, and only the parent's runs are baselines.
      "suite.sh": `grep -q "total . 2" price.js || echo >> ${sandbox.base}/runs\n`,
      "price.js": code(1),
    },
    { "price.js": code(2) },
  );
  sandbox.git("repack", "-adq");
}

/** Returns the rows, and the median time of `start`. */
export function benchStart(files: number, repeats: number): [Row[], number] {
  const sandbox = new Sandbox();
  try {
    fill(sandbox, files);
    // The first review runs the baseline, so that the timed ones measure `start` apart from it.
    const first = sandbox.json<Started>("start", "--wait");
    const status = benchStatus(sandbox, first.review, 5 * repeats);
    sandbox.step("discard", first.review);
    const suiteRuns = (): number => readFileSync(join(sandbox.base, "runs"), "utf8").length;
    const runsBefore = suiteRuns();
    const [ours, plain]: [number[], number[]] = [[], []];
    for (let n = 0; n < repeats; n++) {
      const [ms, { review }] = timed(() => sandbox.json<Started>("start", "--wait"));
      ours.push(ms);
      sandbox.step("discard", review);
      const trees = ["one", "two"].map((name) => join(sandbox.base, name));
      plain.push(timed(() => trees.map((tree) => sandbox.git("worktree", "add", "--force", "--detach", tree)))[0]);
      for (const tree of trees) rmSync(tree, { recursive: true });
    }
    const furtherRuns = suiteRuns() - runsBefore;
    const [step, worker] = peakMegabytes(sandbox);
    const size = `${files.toLocaleString("en-US")} files`;
    const rows = [
      status,
      {
        measure: `start against two checkouts, ${size}`,
        value: median(ours) / median(plain),
        goal: 1.5,
        detail: `${Math.round(median(ours))} ms against ${Math.round(median(plain))} ms`,
      },
      {
        measure: `start's peak memory in MB, ${size}`,
        value: Math.max(step, worker),
        goal: 200,
        detail: `the larger process: the step has ${step} and its worker ${worker}`,
      },
      {
        measure: "baselines run by further reviews of one parent",
        value: furtherRuns,
        goal: 0,
        detail: `in ${repeats} reviews`,
      },
    ];
    return [rows, median(ours)];
  } finally {
    sandbox.remove();
  }
}

/** In a run of its own, since the hook that reports it takes time. The hook is in the baseline's key, hence two runs. */
function peakMegabytes(sandbox: Sandbox): [step: number, worker: number] {
  const hook = join(sandbox.base, "peak.cjs");
  const write =
    'require("node:fs").writeFileSync(__filename + process.argv[2], String(process.resourceUsage().maxRSS))';
  sandbox.write({ "peak.cjs": `process.on("exit", () => ${write});` }, sandbox.base);
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(hook)}`;
  const peakOf = (step: string): number => {
    // The worker ends a moment after the step that it served.
    const deadline = Date.now() + 10_000;
    while (!statSync(hook + step, { throwIfNoEntry: false })?.size && Date.now() < deadline);
    const kilobytes = Number(readFileSync(hook + step, "utf8"));
    rmSync(hook + step);
    return Math.round(kilobytes / 1024);
  };
  const measure = (): [number, number] => {
    const { review } = sandbox.json<Started>("start", "--wait");
    const megabytes: [number, number] = [peakOf("start"), peakOf("work")];
    sandbox.step("discard", review);
    return megabytes;
  };
  measure();
  return measure();
}

function benchStatus(sandbox: Sandbox, review: string, repeats: number): Row {
  const pairs = Array.from({ length: repeats }, () => ({
    ours: timed(() => sandbox.step("status", review))[0],
    bare: timed(() => spawnSync(process.execPath, ["-e", "0"], { env: sandbox.env }))[0],
  }));
  const [ours, bare] = [median(pairs.map((pair) => pair.ours)), median(pairs.map((pair) => pair.bare))];
  return {
    measure: "status against node -e 0",
    value: ours / bare,
    goal: 2.5,
    detail: `${Math.round(ours)} ms against ${Math.round(bare)} ms`,
  };
}
