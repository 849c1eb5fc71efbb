// Lays out and starts a probe in Python.

import { onPath } from "../../base/environment.ts";
import { probeHelper } from "../conventions.ts";
import type { ProbeLayout, ProbeSource } from "../language.ts";

export function probe({ stem, testCommand }: ProbeSource): ProbeLayout {
  const declared = /(?:^|\s)(\/\S*\/python[\d.]*|python[\d.]*)\s/.exec(testCommand)?.[1];
  return {
    name: `${stem}.py`,
    helper: ["jit_probe.py", probeHelper("jit_probe.py")],
    env: () => ({ PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" }),
    argv: ({ env }) => [declared ?? ["python3", "python"].find((name) => onPath(name, env)) ?? "python3", `${stem}.py`],
  };
}
