// The leads of a review. Only its worker writes them, and never across an `await`, so its jobs lose none of each other's.

import { contentOf } from "../model/check.ts";
import type { Lead, Leads, NewLead, ShownLead } from "../model/lead.ts";
import { currentLeads, isWithdrawn, shownLead } from "../model/lead.ts";
import type { Note } from "../model/note.ts";
import { load, store } from "./state.ts";

export function loadLeads(folder: string): Leads {
  return load(folder, "leads") ?? { leads: [], notes: [] };
}

export function changeLeads(folder: string, change: (all: Leads) => unknown): void {
  const all = loadLeads(folder);
  change(all);
  store(folder, "leads", all);
}

/** Gives each its id. One with the check of a stored lead takes that one's place. */
export function addLeads(folder: string, found: NewLead[]): Lead[] {
  const added: Lead[] = [];
  changeLeads(folder, ({ leads }) => {
    for (const each of found) {
      const content = contentOf(each.check);
      const at = leads.findIndex(({ kind, check }) => kind === each.kind && contentOf(check) === content);
      const id = leads[at]?.id ?? `${each.kind}-${leads.filter(({ kind }) => kind === each.kind).length + 1}`;
      leads[at < 0 ? leads.length : at] = { ...each, id };
      added.push({ ...each, id });
    }
  });
  return added;
}

/** For leads that need no reruns. Each is a catch, with the failure that `failureOf` words. */
export function addProvenLeads(folder: string, found: NewLead[], failureOf: (lead: Lead) => string): Lead[] {
  const proven = addLeads(folder, found).map((lead): Lead => {
    const failure = { kind: "assertion", message: failureOf(lead) } as const;
    return { ...lead, result: { name: lead.id, verdict: "catching", failure, mutant: "none", logs: {} } };
  });
  updateLeads(folder, proven);
  return proven;
}

export function updateLeads(folder: string, changed: Lead[]): void {
  if (changed.length === 0) return;
  changeLeads(folder, (all) => {
    all.leads = all.leads.map((lead) => changed.find(({ id }) => id === lead.id) ?? lead);
  });
}

/** The current leads that no step has printed yet. From now on they count as printed. */
export function takeUnshown(folder: string): ShownLead[] {
  const shown = load(folder, "shown") ?? [];
  const fresh = currentLeads(loadLeads(folder).leads).filter(({ id }) => !shown.includes(id));
  if (fresh.length > 0) store(folder, "shown", [...shown, ...fresh.map(({ id }) => id)]);
  return fresh.map(shownLead);
}

/** A note for each lead that a step has printed, and that its reruns did not bear out. */
export function withdrawals(folder: string): Note[] {
  const shown = load(folder, "shown") ?? [];
  return loadLeads(folder)
    .leads.filter((lead) => isWithdrawn(lead) && shown.includes(lead.id))
    .map(({ id, result }) => ({ code: "withdrawn", name: id, reason: result?.reason ?? "" }));
}
