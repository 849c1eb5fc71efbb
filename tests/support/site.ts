// A site over a plain folder, for testing one module without a whole review.

import { assume, locate } from "../../scripts/guard/authority.ts";
import { cleanEnv } from "../../scripts/runners/environment.ts";
import { createSite } from "../../scripts/runners/site.ts";
import { tempFolder } from "./repo.ts";

assume({ write: ["review"], run: ["git", "project", "ps"] });

export function siteOver(tree, { env = {}, limitMs = 60_000 } = {}) {
  const folder = tempFolder();
  locate("review", tree);
  locate("review", folder);
  return createSite({ tree, folder, env: { ...cleanEnv(), ...env }, label: "check", limitMs: () => limitMs });
}
