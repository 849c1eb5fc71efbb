// A context over a plain folder, for testing one module without a whole review.

import { assume, locate } from "../../scripts/base/authority.ts";
import { cleanEnv } from "../../scripts/base/environment.ts";
import { wordNotes } from "../../scripts/render/notes.ts";
import { runBaseline as runSuite } from "../../scripts/runs/baseline.ts";
import { createContext } from "../../scripts/runs/context.ts";
import { followDeclared } from "../../scripts/runs/routes.ts";
import { runTests as runFiles } from "../../scripts/runs/run-files.ts";
import { tempFolder } from "./repo.ts";

assume({ write: ["review"], run: ["git", "project", "ps"] });

export function contextOver(tree, { env = {}, limitMs = 60_000 } = {}) {
  const folder = tempFolder();
  locate("review", tree);
  locate("review", folder);
  return createContext({ tree, folder, env: { ...cleanEnv(), ...env }, label: "check", limitMs: () => limitMs });
}

export const follow = (tree, declared, env = cleanEnv()) => followDeclared(tree, declared, env);

export async function runTests(context, declared, files, options = {}) {
  const results = await runFiles(context, follow(context.tree, declared, context.env), files, options);
  return { ...results, notes: wordNotes(results.notes) };
}

export async function runBaseline(context, declared, cover) {
  const followed = follow(context.tree, declared, context.env);
  const run = await runSuite({ context, followed, afresh: async () => {} }, cover);
  return { ...run, notes: wordNotes(run.notes) };
}
