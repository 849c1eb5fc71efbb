// The benchmark's projects. Each has a script of cases that use a set amount of processor time.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { shipped } from "../../scripts/base/home.ts";

export const CASES = 30;
export const DIFFERING = 3;

export interface Workload {
  runner: string;
  command: string;
  files: Record<string, string>;
  /** The code under review, which is wrong for inputs below this one. */
  source(bugBelow: number): Record<string, string>;
  install?(repo: string): void;
  /** The folder that gets the many installed files. */
  packages(repo: string): string;
  file: string;
  /** With our helper, or printing its results as a script by hand would. */
  script(caseMs: number, isOurs: boolean): string;
  byHand: string;
}

const javascript = (framework: string): Pick<Workload, "files" | "source" | "packages"> => ({
  files: {
    "package.json": '{ "type": "module" }',
    "test/price.test.js": `import { test } from "${framework}";\nimport { price } from "../src/price.js";\ntest("runs", () => void price(99));\n`,
  },
  source: (bugBelow) => ({ "src/price.js": `export const price = (n) => (n < ${bugBelow} ? -1 : 2 * n);\n` }),
  packages: () => "node_modules",
});

const javascriptCases = (caseMs: number, isOurs: boolean, wrap: (loop: string) => string): string => `
import { price } from "./src/price.js";
${isOurs ? 'import { probe } from "./jit-probe.cjs";' : "const probe = (label, run) => console.log('\\n' + label + ' ' + run());"}
function work() {
  for (const from = process.cpuUsage(); process.cpuUsage(from).user + process.cpuUsage(from).system < ${caseMs * 1000}; );
}
${wrap(`for (let n = 0; n < ${CASES}; n++) probe("case " + n, () => (work(), price(n)));`)}
`;

export const WORKLOADS: Workload[] = [
  {
    ...javascript("node:test"),
    runner: "node:test",
    command: "node --test",
    file: "cases.mjs",
    script: (caseMs, isOurs) => javascriptCases(caseMs, isOurs, (loop) => loop),
    byHand: "node cases.mjs",
  },
  {
    ...javascript("vitest"),
    runner: "vitest",
    command: "npx vitest run",
    install: (repo) =>
      cpSync(shipped(".toolchains/js/vitest/node_modules"), join(repo, "node_modules"), {
        recursive: true,
        verbatimSymlinks: true,
      }),
    file: "cases.test.js",
    script: (caseMs, isOurs) =>
      javascriptCases(
        caseMs,
        isOurs,
        (loop) => `import { test } from "vitest";\ntest("cases", () => { ${loop} }, 60000);`,
      ),
    byHand: "node_modules/.bin/vitest run cases.test.js --reporter=default",
  },
  {
    runner: "pytest",
    command: ".venv/bin/python -m pytest",
    files: { "tests/test_price.py": "from price import price\n\ndef test_runs():\n    price(99)\n" },
    source: (bugBelow) => ({ "price.py": `def price(n):\n    return -1 if n < ${bugBelow} else 2 * n\n` }),
    install(cwd) {
      const line =
        'python3 -m venv .venv && .venv/bin/pip install -q --disable-pip-version-check --no-index -f "$0" pytest';
      execFileSync("sh", ["-c", line, shipped(".toolchains/wheels")], { cwd });
    },
    packages: (cwd) => globSync(".venv/lib/*/site-packages", { cwd, onlyDirectories: true, dot: true })[0] ?? "",
    file: "test_cases.py",
    script: (caseMs, isOurs) => `
import time
from price import price
${isOurs ? "from jit_probe import probe" : "probe = lambda label, run: print(f'\\n{label}', run())"}

def work(n):
    end = time.process_time() + ${caseMs / 1000}
    while time.process_time() < end:
        pass
    return price(n)

def test_cases():
    for n in range(${CASES}):
        probe(f"case {n}", lambda: work(n))
`,
    byHand: ".venv/bin/python -m pytest -qs test_cases.py",
  },
  {
    runner: "go",
    command: "go test ./...",
    files: {
      "go.mod": "module example.test/shop\n\ngo 1.21\n",
      "price/price_test.go": 'package price\n\nimport "testing"\n\nfunc TestRuns(t *testing.T) { Price(99) }\n',
    },
    source: (bugBelow) => ({
      "price/price.go": `package price\n\nfunc Price(n int) int {\n\tif n < ${bugBelow} {\n\t\treturn -1\n\t}\n\treturn 2 * n\n}\n`,
    }),
    packages: () => "node_modules",
    file: "cases.go",
    script: (caseMs, isOurs) => `package main

import ("fmt"; "syscall"; "example.test/shop/price")

func used() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() + usage.Stime.Nano()
}
${isOurs ? "" : "func jitProbe(label string, run func() (any, error)) { value, _ := run(); fmt.Println(label, value) }"}
func main() {
	for n := 0; n < ${CASES}; n++ {
		jitProbe(fmt.Sprint("case ", n), func() (any, error) {
			for end := used() + ${caseMs * 1e6}; used() < end; {
			}
			return price.Price(n), nil
		})
	}
}
`,
    byHand: "go run cases.go",
  },
];
