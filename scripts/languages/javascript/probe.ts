// Lays out and starts a probe in JavaScript or TypeScript.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../../base/command.ts";
import { findTsx } from "../../base/home.ts";
import { programName } from "../../command/arguments.ts";
import { probeHelper } from "../conventions.ts";
import type { ProbeLayout, ProbeSource } from "../language.ts";
import type { RunContext } from "../runner.ts";
import { asset } from "./runners/common.ts";

export function probe(source: ProbeSource): ProbeLayout {
  const { stem, ending, code, steps } = source;
  const runs = (start: RegExp): boolean => steps.some(({ argv }) => start.test(`${programName(argv[0])} ${argv[1]}`));
  // The script's own syntax decides its module system, whatever the project's package.json says.
  const system = /^\s*(import[\s{*"']|export\s)/m.test(code) || !/\brequire\(/.test(code) ? "m" : "c";
  const name = `${stem}${/^\.[jt]s$/.test(ending) ? `.${system}${ending.slice(1)}` : ending}`;
  return {
    name,
    helper: ["jit-probe.cjs", probeHelper("jit-probe.cjs")],
    env: (context, cwd) => ({
      TSX_DISABLE_CACHE: "1",
      JIT_REVIEW_REPLAYER: asset("replay.cjs"),
      ...tsconfigFor(context, cwd, source),
    }),
    argv() {
      if (runs(/^deno /)) return ["deno", "run", "-A", "--no-check", name];
      if (runs(/^bun test$/)) return ["bun", "run", `./${name}`];
      const tsx = findTsx();
      return [process.execPath, ...(tsx ? ["--import", tsx] : []), name];
    },
  };
}

/** tsx reads path aliases from the tsconfig.json where it starts; a project in a subfolder keeps its own. */
function tsconfigFor(context: RunContext, cwd: string, source: ProbeSource): Env {
  const project = resolve(context.tree, source.cwd, "tsconfig.json");
  const isNeeded = !source.at && !source.run && !existsSync(join(cwd, "tsconfig.json")) && existsSync(project);
  return isNeeded ? { TSX_TSCONFIG_PATH: project } : {};
}
