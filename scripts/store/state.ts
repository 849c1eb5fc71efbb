// Reads and writes what a review stores, one JSON file a concern.

import { join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { readJson } from "../base/read.ts";
import type { Hint } from "../git/hints.ts";
import type { History } from "../model/history.ts";
import type { Leads } from "../model/lead.ts";
import type { Baseline, Marker, Outline, ProbeRecord, Results, Scope } from "../model/review.ts";

interface Stored {
  review: Marker;
  outline: Outline;
  /** What the author and the user said, for promises to quote. */
  hints: Hint[];
  scope: Scope;
  baseline: Baseline;
  results: Results;
  probes: ProbeRecord[];
  history: History;
  leads: Leads;
  /** The ids of the leads that a step has printed. */
  shown: string[];
  /** The command of the last `probe --build`, which later probes and tests get too. */
  build: string;
  /** The test that the brief gave to imitate. */
  neighbour: string;
  /** What every step masks. */
  secrets: string[];
  /** Trees for the steps to use while the baseline and the suite still have the first two. */
  spares: Partial<Scope["trees"]>;
}

export function load<K extends keyof Stored>(folder: string, name: K): Stored[K] | undefined {
  return readJson<Stored[K]>(join(folder, `${name}.json`));
}

export function store<K extends keyof Stored>(folder: string, name: K, value: Stored[K]): void {
  replaceFile(join(folder, `${name}.json`), JSON.stringify(value));
}
