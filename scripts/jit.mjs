#!/usr/bin/env node
// The launcher: runs the compiled copy of the scripts when one matches them, and otherwise cli.ts through tsx.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findCompiled, HOME, LaunchError } from "./base/places.mjs";

async function entry() {
  const fromSource = Boolean(process.env.JIT_REVIEW_SOURCE);
  // A worker runs the copy that its step has just found, and need not look again.
  const known = process.argv[2] === "work" && process.env.JIT_REVIEW_COMPILED;
  const compiled = !fromSource && (known || findCompiled());
  process.env.JIT_REVIEW_COMPILED = compiled || "";
  if (compiled) return compiled;
  const { ensureDependencies } = await import("./launch/dependencies.mjs");
  const { compileIntoCache, sourceThroughTsx } = await import("./launch/compile.mjs");
  const installed = await ensureDependencies();
  return (!fromSource && (await compileIntoCache(installed))) || sourceThroughTsx(installed);
}

try {
  if (Number.parseInt(process.versions.node, 10) < 20) {
    throw new LaunchError("node-too-old", `Node ${process.versions.node} is too old.`, "Install Node 20 or later.");
  }
  if (!existsSync(join(HOME, "package.json"))) {
    throw new LaunchError("incomplete-copy", `${HOME} has no package.json.`, "Copy the whole skill folder again.");
  }
  await import(pathToFileURL(await entry()).href);
} catch (error) {
  if (!(error instanceof LaunchError)) throw error;
  const { code, message, hint } = error;
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: { code, message, hint } }));
  else console.error(`${message}\n${hint}`);
  process.exitCode = 6;
}
