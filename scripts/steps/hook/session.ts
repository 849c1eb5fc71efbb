// The hook's two slower jobs: noting the working tree, and checking what has changed since.

import { hash } from "../../base/hash.ts";
import { Stop } from "../../base/stop.ts";
import { PrivateRepository } from "../../git/private-repository.ts";
import { openRepository } from "../../git/repository.ts";
import { snapshotOf } from "../../git/snapshot.ts";
import { resolveTarget } from "../../git/target.ts";
import { findSecrets } from "../../jobs/secrets.ts";
import type { Report } from "../../model/report-schema.ts";
import { renderLeads } from "../../render/leads.ts";
import { keepSnapshot, keptSnapshot } from "../../store/cache.ts";
import { createFolder, removeFolder } from "../../store/folder.ts";
import { check } from "../check.ts";
import { declaredCommands, type HookOptions } from "./settings.ts";

const BROKEN = ["suite", "old-test", "api"];

export async function noteSession(key: string): Promise<void> {
  const repository = await openRepository(process.cwd());
  const folder = createFolder(repository.root);
  try {
    const privateRepo = new PrivateRepository(repository, folder);
    await privateRepo.create(folder);
    const { head, diff } = await resolveTarget(privateRepo, "working", []);
    await findSecrets({ folder, repo: repository.root });
    keepSnapshot(key, repository.root, await snapshotOf(privateRepo, head, diff));
  } finally {
    removeFolder(folder);
  }
}

/** `said` are digests of what the agent has been told in this session. The text is empty when there is nothing new. */
export async function checkSession(
  key: string,
  said: string[],
  { root, declared, seconds }: HookOptions,
): Promise<{ text: string; said: string[] }> {
  const now = declaredCommands(root);
  if (now !== declared) {
    const message = `the declared command has changed from \`${declared}\` to \`${now}\`, so nothing was run. Run install --hook again to allow it.`;
    throw new Stop("needsDecision", { code: "command-changed", message, hint: "" });
  }
  const options = { cache: true, sandbox: true, network: true, suite: true, allowRedBaseline: true, replaySeconds: 0 };
  // With no note of the session's start, as when the hook was installed meanwhile, all uncommitted work counts.
  const { json } = await check(keptSnapshot(key) ? "since-last" : "working", { ...options, seconds, hook: key });
  const { leads, notes, evidence } = json as Report;
  const digestOf = ({ kind, summary }: Report["leads"][0]): string => hash(`${kind} ${summary}`);
  const fresh = leads.filter((lead) => lead.confirmed && BROKEN.includes(lead.kind) && !said.includes(digestOf(lead)));
  if (!evidence)
    throw new Stop("noVerdict", { code: "no-evidence", message: `no test ran. ${notes.join(" ")}`, hint: "" });
  const ending =
    "Mend what you did not mean, and tell the user of the rest. You will not be told of these again. A JIT review looks at what no test covers.";
  const text = renderLeads(fresh, "jit-review: this worked when the session began, and no longer does:");
  return { text: text && `${text}\n${ending}`, said: [...said, ...fresh.map(digestOf)] };
}
