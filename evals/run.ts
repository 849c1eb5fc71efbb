// What is stored about one run. It holds the answers, so it lies far from the workspace that the agent sees.

import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJson } from "../scripts/base/read.ts";
import { badInput } from "../scripts/base/stop.ts";
import type { History } from "../scripts/model/history.ts";
import type { Leads } from "../scripts/model/lead.ts";
import type { Report } from "../scripts/model/report-schema.ts";
import type { Results } from "../scripts/model/review.ts";
import type { Files } from "./files.ts";
import type { Trees } from "./fixture.ts";
import type { RepositoryState } from "./repository-state.ts";
import type { Scenario } from "./scenario-schema.ts";

export interface Run {
  folder: string;
  /** As it was when the run was prepared, with the turns that the agent really gets. */
  scenario: Scenario;
  trees: Trees;
  workspace: string;
  repo: string;
  /** The installed skill's folder. Absent in a baseline run. */
  skill?: string;
  /** It has one request, and is graded on its findings alone. */
  findingsOnly?: boolean;
  before: RepositoryState;
  /** In a mined scenario, the ignored paths that its set-up made. */
  installed?: string[];
}

/** A field is absent when the agent did not report it. */
export interface Usage {
  toolCalls?: number;
  seconds?: number;
  tokens?: number;
  costUsd?: number;
}

/** What else is known of how a turn went. */
export interface Conditions {
  /** `agent` when the figure is the agent's own word. */
  callsCountedBy?: "transcript" | "agent";
  /** The time that the skill's steps took, during which the agent waited. */
  waitedSeconds?: number;
  /** The machine's load average over the last minute of the turn. */
  load?: number;
  /** It ended with no reply, or with the skill and no report. */
  noReport?: boolean;
}

export interface Answer extends Usage, Conditions {
  reply: string;
  /** Why the turn did not end properly. */
  error?: string;
}

export interface CapturedReview {
  folder: string;
  results?: Results;
  history?: History;
  /** report.md, as the agent's last `report` left it. */
  markdown?: string;
  report?: Report;
  /** The catches that `recheck` found mended by the hidden fix. Asked only when one has no test file. */
  mended?: string[];
  /** In a mined scenario, the same for each later commit. */
  mendedAt?: Record<string, string[]>;
  msBySource?: Leads["msBySource"];
}

/** The artefacts after one turn. */
export interface Capture extends Answer {
  reviews: CapturedReview[];
  state: RepositoryState;
  /** The files that are new in the repository. */
  added: Files;
  handedIn: Files;
}

/** The folders of a comparison's records. */
export const ARMS = { with: "with-skill", without: "without-skill" } as const;
/** Inside the hand-in folder, for changes that may be meant. */
export const QUESTIONS = "questions";
/** Likewise, for bugs in code that the parent lacks. */
export const NEW_CODE = "new-code";

export const handInFolder = ({ workspace }: Pick<Run, "workspace">): string => join(workspace, "handed-in");
export const agentTemp = ({ workspace }: Pick<Run, "workspace">): string => join(workspace, "tmp");
export const replyFile = ({ workspace }: Run, turn: number): string => join(workspace, `reply-${turn + 1}.md`);

export function storeJson(folder: string, name: string, value: unknown): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(value, null, 2)}\n`);
}

export function openRun(path: string): Run {
  const run = readJson<Run>(join(path, "run.json"));
  if (run) return { ...run, folder: resolve(path) };
  throw badInput("no-run", `${path} is not a run's folder.`, "Give the path that prepare printed after Run.");
}

export function capturesOf({ folder, scenario }: Run): Capture[] {
  return scenario.turns.flatMap((_, turn) => readJson<Capture>(join(folder, `turn-${turn + 1}.json`)) ?? []);
}
