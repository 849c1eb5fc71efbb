// Measures the speed goals of docs/performance.md. It reports shortfalls, and fails only when it cannot measure.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { benchBrief, benchComparison } from "./bench/large-inputs.ts";
import { benchReview } from "./bench/review.ts";
import type { Row } from "./bench/row.ts";
import { benchStart } from "./bench/start.ts";
import { WORKLOADS } from "./bench/workloads.ts";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, once: { type: "boolean" } },
  allowPositionals: true,
});
const [CASE_MS, FILES, REPEATS] = values.quick ? [2, 200, 1] : [95, 20_000, values.once ? 1 : 3];

const isAsked = (name: string): boolean => positionals.length === 0 || positionals.includes(name);

let measured = 0;

function show(rows: Row[]): void {
  for (const { measure, value, goal, detail } of rows) {
    measured++;
    console.log(
      `| ${measure} | ${Number(value.toFixed(2))} | ${goal} | ${value <= goal ? "met" : "missed"} | ${detail} |`,
    );
  }
}

console.log(
  `Node ${process.versions.node}, ${cpus().length} cores, ${cpus()[0]?.model}${values.quick ? "; --quick: too small to mean anything" : ""}\n`,
);
console.log("| Measure | Value | Goal, at most | | Detail |\n|---|---|---|---|---|");
for (const workload of WORKLOADS.filter(({ runner }) => isAsked(runner)))
  show(benchReview(workload, CASE_MS, 2 * FILES, REPEATS));
if (isAsked("start")) {
  const [rows, small] = benchStart(FILES, REPEATS);
  show(rows);
  const [largeRows, large] = benchStart(10 * FILES, 1);
  show(largeRows.slice(1, 3));
  show([
    {
      measure: "start with ten times the files",
      value: large / small,
      goal: 12,
      detail: "linear is 10; the goal allows for noise",
    },
  ]);
}
if (isAsked("large-inputs")) show([await benchBrief(FILES / 8, 10 * FILES), await benchComparison(5 * FILES)]);
if (measured === 0) {
  console.error(
    `Nothing was measured. Name any of: start, large-inputs, ${WORKLOADS.map(({ runner }) => runner).join(", ")}.`,
  );
  process.exitCode = 2;
}
