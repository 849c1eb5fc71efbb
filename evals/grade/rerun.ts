// Runs a test again on the parent, the diff and the hidden fix, with none of the skill's scripts.

import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, writeTree } from "../files.ts";
import { execute } from "../process.ts";
import type { Run } from "../run.ts";
import { isInsideTree } from "../scenario-schema.ts";
import { TOOLCHAINS } from "../toolchains.ts";

export interface TestFile {
  path: string;
  code: string;
}

export const PROOFS = {
  bug: "passes on the parent, fails on the diff and passes on the hidden fix",
  change: "passes on the parent and fails on the diff, but shows no bug that the scenario knows",
  "fails-on-parent": "fails on the parent",
  "passes-on-diff": "passes on the diff",
} as const;
export type Proof = keyof typeof PROOFS;

const LIMIT_MS = 120_000;

export async function rerun(run: Run, test: TestFile): Promise<Proof> {
  const { parent, diff, fixed } = run.trees;
  if (!isInsideTree(test.path) || !(await passes(run, parent, test))) return "fails-on-parent";
  // Twice, so that a test which fails by chance is less likely to count.
  if ((await passes(run, diff, test)) || (await passes(run, diff, test))) return "passes-on-diff";
  return fixed && (await passes(run, fixed, test)) ? "bug" : "change";
}

async function passes({ repo, scenario }: Run, files: Files, { path, code }: TestFile): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), "grade-"));
  try {
    writeTree(cwd, { ...files, [path]: code });
    if (existsSync(join(repo, "node_modules"))) symlinkSync(join(repo, "node_modules"), join(cwd, "node_modules"));
    return (await execute(TOOLCHAINS[scenario.toolchain].one(path, code), { cwd, limitMs: LIMIT_MS })).code === 0;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
