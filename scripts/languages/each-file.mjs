// Runs the jobs in a JSON file one after another. A marker line in the output says where each ended, and how.

import { spawnSync } from "node:child_process";
import { readFileSync, writeSync } from "node:fs";

const { jobs, marker } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { JIT_REVIEW_NODE_OPTIONS: NODE_OPTIONS, ...inherited } = process.env;
for (const [index, { argv, env, cwd }] of jobs.entries()) {
  const began = Date.now();
  const options = { stdio: "inherit", cwd, env: { ...inherited, NODE_OPTIONS, ...env } };
  const { status, error } = spawnSync(argv[0], argv.slice(1), options);
  if (error) writeSync(1, `${argv[0]}: ${error.message}\n`);
  writeSync(1, `\n${marker} ${index} ${error ? 127 : status} ${Date.now() - began}\n`);
}
