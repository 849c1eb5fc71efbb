// A context over a plain folder, for testing one module without a whole review.

import { assume, locate } from "../../scripts/base/authority.ts";
import { cleanEnv } from "../../scripts/base/environment.ts";
import { createContext } from "../../scripts/runs/context.ts";
import { tempFolder } from "./repo.ts";

assume({ write: ["review"], run: ["git", "project", "ps"] });

export function contextOver(tree, { env = {}, limitMs = 60_000 } = {}) {
  const folder = tempFolder();
  locate("review", tree);
  locate("review", folder);
  return createContext({ tree, folder, env: { ...cleanEnv(), ...env }, label: "check", limitMs: () => limitMs });
}
