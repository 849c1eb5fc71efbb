// Lays out and starts a probe in Python.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { onPath } from "../../base/environment.ts";
import { probeHelper } from "../conventions.ts";
import type { ProbeLayout, ProbeSource } from "../language.ts";
import { ASSETS } from "./events.ts";

export function probe({ stem, testCommand, cwd }: ProbeSource): ProbeLayout {
  const [, folder, name] = /(?:^|\s)([^\s=]*\/)?(?:(python[\d.]*)|pytest)(?:\s|$)/.exec(testCommand) ?? [];
  const scripts = folder ?? (/\b(uv|poetry|pipenv|pdm) run\b/.test(testCommand) ? ".venv/bin" : undefined);
  return {
    name: `${stem}.py`,
    helper: ["jit_probe.py", probeHelper("jit_probe.py")],
    env: () => ({ PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", JIT_REVIEW_REPLAYER: ASSETS }),
    argv({ env, tree }) {
      // Each tree's environment imports that tree's code.
      const own = scripts && resolve(tree, cwd, scripts, name ?? "python");
      const declared = own && existsSync(own) ? own : name;
      return [declared ?? ["python3", "python"].find((each) => onPath(each, env)) ?? "python3", `${stem}.py`];
    },
  };
}
