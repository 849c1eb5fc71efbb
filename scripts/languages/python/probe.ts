// Lays out and starts a probe in Python, with the interpreter and the variables that the project's tests get.

import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import type { Env } from "../../base/command.ts";
import { onPath } from "../../base/environment.ts";
import { shipped } from "../../base/home.ts";
import { programName } from "../../command/arguments.ts";
import type { ShellStep } from "../../command/follow/step.ts";
import { probeHelper } from "../conventions.ts";
import type { ProbeLayout, ProbeSource } from "../language.ts";
import { SCRIPTS } from "./dependencies/virtual-environments.ts";
import { ASSETS, isPython } from "./events.ts";

const STEADY = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };

export function probe({ stem, steps }: ProbeSource): ProbeLayout {
  const step = steps.find(({ argv }) => isPython(argv[0]) || /^py\.?test/.test(programName(argv[0])));
  const { env: declared = {}, cwd = "" } = step?.scope ?? {};
  const importPath = declared.PYTHONPATH?.split(delimiter).map((folder) => resolve(cwd, folder));
  return {
    name: `${stem}.py`,
    helper: ["jit_probe.py", probeHelper("jit_probe.py")],
    // A test may be in a package, from where its neighbours cannot be imported by their bare names.
    inRunner: {
      env: ({ env }) => ({
        ...STEADY,
        PYTHONPATH: [env.PYTHONPATH, shipped("templates/probes")].filter(Boolean).join(delimiter),
      }),
    },
    env: ({ env }) => ({
      ...declared,
      // Outside a virtual environment, the tree's own PYTHONPATH holds the hook that points imports at it.
      ...(importPath && { PYTHONPATH: [...importPath, env.PYTHONPATH].filter(Boolean).join(delimiter) }),
      ...STEADY,
      JIT_REVIEW_REPLAYER: ASSETS,
    }),
    argv: ({ env }) => [
      (step && interpreterOf(step, { ...env, ...declared })) ??
        ["python3", "python"].find((each) => onPath(each, env)) ??
        "python3",
      `${stem}.py`,
    ],
  };
}

/** An interpreter's own path says which environment it is in, so that one is never followed through a link. */
function interpreterOf({ argv: [program = ""], scope: { cwd, prefix } }: ShellStep, env: Env): string | undefined {
  const isPath = /[\\/]/.test(program);
  const managed = resolve(cwd, ".venv", SCRIPTS, "python");
  if (!isPath && prefix.includes("run") && existsSync(managed)) return managed;
  if (isPython(program)) return isPath ? resolve(cwd, program) : program;
  const script = onPath(isPath ? resolve(cwd, program) : program, env);
  return script && ["python3", "python"].map((name) => resolve(dirname(script), name)).find(existsSync);
}
