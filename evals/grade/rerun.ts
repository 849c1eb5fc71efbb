// Runs a test again on the parent, the diff and the hidden fix, with none of the skill's scripts.

import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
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
  bug: "fails on the diff and passes on the hidden fix",
  change: "passes on the parent and fails on the diff, but shows no bug that the scenario knows",
  "fails-on-parent": "fails on the parent and on the diff, and shows no bug that the scenario knows",
  "passes-on-diff": "passes on the diff",
} as const;
export type Proof = keyof typeof PROOFS;

const LIMIT_MS = 120_000;

export async function rerun(run: Run, test: TestFile): Promise<Proof> {
  const { parent, diff, fixed } = run.trees;
  if (!isInsideTree(test.path)) return "fails-on-parent";
  // Twice, so that a test which fails by chance is less likely to count.
  if ((await passes(run, diff, test)) || (await passes(run, diff, test))) return "passes-on-diff";
  // The parent has no say in this, since no test of new code can pass there.
  if (fixed && (await passes(run, fixed, test))) return "bug";
  return (await passes(run, parent, test)) ? "change" : "fails-on-parent";
}

async function passes({ repo, scenario }: Run, files: Files, { path, code }: TestFile): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), "grade-"));
  try {
    writeTree(cwd, { ...files, [path]: code });
    if (existsSync(join(repo, "node_modules"))) symlinkSync(join(repo, "node_modules"), join(cwd, "node_modules"));
    const env = {
      PATH: [join(repo, ".venv/bin"), process.env.PATH].join(delimiter),
      // These come before the editable install, which points at the agent's repository.
      PYTHONPATH: [join(cwd, "src"), cwd].join(delimiter),
    };
    const command = TOOLCHAINS[scenario.toolchain].one(path, code);
    return (await execute(command, { cwd, env, limitMs: LIMIT_MS })).code === 0;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
