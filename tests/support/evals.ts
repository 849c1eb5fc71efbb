// The eval harness's real command line, with a temp folder and records of its own.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { ROOT, tempFolder } from "./repo.ts";

/** Resolves to `{ code, stdout, stderr, json, tmp }`. */
export function evalCli(args, { env = {}, tmp = tempFolder(), out: folder = tempFolder(), input = "" } = {}) {
  const out = ["capture", "finish", "grade", "compare", "list", "mutants"].includes(args[0]) ? [] : ["--out", folder];
  const argv = ["--import", "tsx", join(ROOT, "evals/cli.ts"), ...args, ...out, "--json"];
  const options = { cwd: ROOT, env: { ...process.env, TMPDIR: tmp, ...env }, maxBuffer: 2 ** 26 };
  return new Promise((done) =>
    execFile(process.execPath, argv, options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr, json: stdout ? JSON.parse(stdout) : undefined, tmp }),
    ).stdin.end(input),
  );
}

/** The failed expectations of a result, one a line with their evidence. */
export const failuresOf = (result) =>
  result.expectations
    .filter((each) => !each.passed)
    .map((each) => `${each.text}: ${each.evidence}`)
    .join("\n");
