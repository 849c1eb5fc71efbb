// Brings what a release before format 2 stored up to date. No other code knows of the old shapes.

import { join } from "node:path";
import { remove } from "../base/files.ts";
import { secretsIn } from "../base/secrets.ts";
import type { Check } from "../model/check.ts";
import type { Lead } from "../model/lead.ts";
import type { Note } from "../model/note.ts";
import { FORMAT, type Marker } from "../model/review.ts";
import { load, store } from "./state.ts";

/** Format 1 had one shape for all checks. */
export interface OldCheck {
  path: string;
  code?: string;
  fromParent?: string[];
  api?: string;
  underMs?: number;
  probe?: { file: string; at?: string; run?: string; label: string; offline?: boolean };
}

export function upgradeCheck({ path, code, fromParent = [], api, underMs, probe }: OldCheck): Check {
  if (api) return { kind: "api", path, name: api };
  if (code === undefined) return path ? { kind: "project-test", path, fromParent } : { kind: "suite", fromParent };
  if (!probe) return { kind: "test", path, code };
  const { file, at, run, offline, label } = probe;
  const script = { file, code, at, run, offline };
  return underMs ? { kind: "timing", script, label, underMs } : { kind: "case", script, label };
}

/** Each change can be made twice, and the marker goes last, so a kill half-way does no harm. */
export function migrate(folder: string, marker: Marker): void {
  const change = <Name extends Parameters<typeof load>[1]>(
    name: Name,
    edit: (stored: NonNullable<ReturnType<typeof load<Name>>>) => void,
  ): void => {
    const stored = load(folder, name);
    if (!stored) return;
    edit(stored);
    // Release 0.1 stored its notes as sentences.
    for (const each of [stored].flat() as { notes?: (Note | string)[] }[])
      each.notes &&= each.notes.map((note) => (typeof note === "string" ? { code: "text", text: note } : note));
    store(folder, name, stored);
  };
  if (!load(folder, "leads") && !(load(folder, "outline") as { seeksLeads?: true } | undefined)?.seeksLeads)
    store(folder, "leads", { found: "all", leads: [], notes: [{ code: "suite-off" }] });
  change("baseline", () => {});
  change("scope", (scope) => {
    scope.changed ??= (load(folder, "outline")?.files ?? []).flatMap(({ path, oldPath }) =>
      [oldPath ?? [], path].flat(),
    );
    for (const [side, tree] of Object.entries(scope.trees))
      Object.assign(tree, { side, store: tree.store ?? join(folder, "stores", side) });
  });
  change("results", ({ intents }) => {
    for (const risk of intents.flatMap(({ risks }) => risks)) risk.lead &&= [risk.lead].flat();
  });
  change("probes", (probes) => {
    for (const probe of probes) probe.id ??= probe.file;
  });
  change("leads", (all) => {
    for (const lead of all.leads) upgradeLead(lead);
    const isRed = all.leads.some(({ kind, result }) => kind === "suite" && result?.verdict === "catching");
    if (typeof all.suite === "string")
      all.suite = all.suite === "whole" ? { status: isRed ? "red" : "green" } : undefined;
  });
  store(folder, "secrets", load(folder, "secrets") ?? secretsIn(load(folder, "outline")?.env ?? {}));
  remove(join(folder, "jobs"));
  store(folder, "review", { ...marker, format: FORMAT });
}

function upgradeLead(lead: Lead): void {
  if ("kind" in lead.check) return;
  Object.assign(lead, { check: upgradeCheck(lead.check), locatedBy: lead.cause ? "undoing" : "guess" });
}
