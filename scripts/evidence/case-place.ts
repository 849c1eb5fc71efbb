// Where the test of a case's lead goes: beside the nearest test, and named after its label.

import { posix } from "node:path";
import { entryAt } from "../base/disk.ts";
import { holdsTests } from "../languages/file-roles.ts";
import { foldersAbove } from "../languages/links.ts";
import { languageOf } from "../languages/list.ts";
import { nameOf } from "../languages/writer.ts";
import type { Lead } from "../model/lead.ts";
import type { Review } from "../model/review.ts";
import { loadLeads } from "../store/leads.ts";
import { load } from "../store/state.ts";
import { asBuilt } from "../trees/reset.ts";

export interface CasePlace {
  path: string;
  name: string;
  /** A test to imitate, or else a source file in the same folder. */
  neighbour: string;
}

/** Undefined for a replay's lead, and where no test can be written in the project's language. */
export function placeOfCase({ folder, trees }: Review, lead?: Lead): CasePlace | undefined {
  if (lead?.check.kind !== "case" || lead.kind === "replay" || lead.check.script.offline) return undefined;
  const { script, label } = lead.check;
  const { leads, related = [] } = loadLeads(folder);
  const source = lead.location.replace(/:\d+$/, "");
  const own = languageOf(script.file.replace(/\.txt$/, ""));
  const nearness = (path: string): number => foldersAbove(path).filter((each) => source.startsWith(`${each}/`)).length;
  const [nearest] = [load(folder, "neighbour") ?? [], related]
    .flat()
    .filter((path) => languageOf(path)?.writer && (!own || languageOf(path) === own))
    .sort((one, other) => nearness(other) - nearness(one));
  const language = own ?? languageOf(nearest ?? source);
  if (!language?.writer) return undefined;
  // A probe that ran as a test needs the fixtures and the private names of its own folder.
  const beside = own && holdsTests(script.file) ? posix.join(script.at ?? "", script.file) : undefined;
  const pathOf = (name: string): string => language.testPath(name, beside ?? source, beside ?? nearest);
  const plain = nameOf(label);
  const isTaken =
    entryAt(asBuilt(trees.diff, pathOf(plain))) ||
    leads.find(({ check }) => check.kind === "case" && nameOf(check.label) === plain)?.id !== lead.id;
  const name = isTaken ? `${plain}_${lead.id.replace(/\D+/, "")}` : plain;
  const path = pathOf(name);
  const isInFolder = (each?: string): boolean => posix.dirname(each ?? "/") === posix.dirname(path);
  return { path, name, neighbour: [nearest, source].find(isInFolder) ?? nearest ?? path };
}
