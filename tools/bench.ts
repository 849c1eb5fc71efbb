// Measures the speed goals of docs/performance.md. It reports shortfalls, and fails only when it cannot measure.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { shipped } from "../scripts/base/home.ts";
import { benchBrief, benchComparison } from "./bench/large-inputs.ts";
import { benchReview, type Workload } from "./bench/review.ts";
import type { Row } from "./bench/row.ts";
import { benchStart } from "./bench/start.ts";

const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const [TESTS, CATCHES, FILES, REPEATS] = values.quick ? [2, 1, 200, 1] : [12, 3, 20_000, 5];

function javascript(
  runner: string,
  goals: Workload["goals"],
  argv: string[],
  system: "module" | "commonjs",
  head: string,
): Workload {
  const bring = (names: string, from: string): string =>
    system === "module" ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`;
  return {
    runner,
    goals,
    argv,
    modules: argv[0] === "node" ? undefined : shipped(`.toolchains/js/${runner}`),
    files: { "package.json": `{ "type": "${system}" }` },
    source: "src/price.js",
    code: (bugBelow) =>
      `${system === "module" ? "export const price" : "exports.price"} = (n) => (n < ${bugBelow} ? -1 : 2 * n);\n`,
    test: (name, input) => ({
      path: `test/${name}.test.js`,
      code: [
        head,
        bring("assert", "node:assert"),
        bring("{ price }", "../src/price.js"),
        `test("${name}", () => assert.equal(price(${input}), ${2 * input}));`,
      ].join("\n"),
    }),
  };
}

const pytest = shipped(".toolchains/bin/pytest");
const WORKLOADS: Workload[] = [
  {
    runner: "pytest",
    goals: { review: 0.3, verify: 0.3 },
    argv: [existsSync(pytest) ? pytest : "pytest"],
    files: { "pytest.ini": "[pytest]\npythonpath = .\n" },
    source: "price.py",
    code: (bugBelow) => `def price(n):\n    return -1 if n < ${bugBelow} else 2 * n\n`,
    test: (name, input) => ({
      path: `tests/test_${name}.py`,
      code: `from price import price\n\ndef test_${name}():\n    assert price(${input}) == ${2 * input}\n`,
    }),
  },
  javascript("jest", { verify: 0.4 }, ["jest"], "commonjs", ""),
  javascript("vitest", { verify: 0.4 }, ["vitest", "run"], "module", 'import { test } from "vitest";'),
  javascript("node:test", { review: 0.4, verify: 0.4 }, ["node", "--test"], "module", 'import test from "node:test";'),
];

const isAsked = (name: string): boolean => positionals.length === 0 || positionals.includes(name);

function isInstalled({ modules, argv }: Workload): boolean {
  return modules ? existsSync(join(modules, "node_modules")) : spawnSync(argv[0] ?? "", ["--version"]).status === 0;
}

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
for (const workload of WORKLOADS.filter(({ runner }) => isAsked(runner))) {
  if (isInstalled(workload)) show(benchReview(workload, TESTS, CATCHES, REPEATS));
  else console.log(`| ${workload.runner} | skipped | | | not installed; the scripts in .ci/ install it |`);
}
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
