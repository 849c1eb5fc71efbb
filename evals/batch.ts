// Runs many scenarios with one agent, some at a time, and shows how far it is.

import colours from "picocolors";
import { asStop } from "../scripts/base/stop.ts";
import { showProgress } from "../scripts/render/terminal.ts";
import type { Agent } from "./agents/agent.ts";
import { drive } from "./drive.ts";
import { grade, type Result } from "./grade/index.ts";
import { armsOf, prepare, reasonToSkip, type Setting } from "./prepare.ts";
import type { Scenario } from "./scenario-schema.ts";
import { resultText } from "./summary.ts";

export interface BatchOptions extends Setting {
  runs: number;
  jobs: number;
  keep?: boolean;
}

export interface Batch {
  results: Result[];
  skipped: { scenario: string; reason: string }[];
  /** Runs that the harness could not carry out. They say nothing about the agent. */
  broken: { scenario: string; reason: string }[];
}

export async function runBatch(
  scenarios: Scenario[],
  agent: Agent,
  options: BatchOptions,
  print: (line: string) => void,
): Promise<Batch> {
  const batch: Batch = { results: [], skipped: [], broken: [] };
  const queue: [Scenario, Setting][] = [];
  for (const scenario of scenarios) {
    const reason = await reasonToSkip(scenario, options);
    if (reason) {
      batch.skipped.push({ scenario: scenario.name, reason });
      print(`${colours.yellow("skip")}  ${scenario.name}: ${reason}`);
    } else for (const arm of armsOf(options)) queue.push(...Array(options.runs).fill([scenario, arm]));
  }
  const all = queue.length;
  const doing: string[] = [];
  const work = async (_: unknown, job: number): Promise<void> => {
    const show = (text: string): void => {
      doing[job] = text;
      showProgress(`[${batch.results.length + batch.broken.length}/${all}] ${doing.filter(Boolean).join(" | ")}`);
    };
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [scenario, arm] = next;
      const { name } = scenario;
      let line: string;
      try {
        show(`${name}: preparing`);
        const run = await prepare(scenario, arm);
        await drive(run, agent, (turn) => show(`${name}: turn ${turn + 1}`));
        show(`${name}: grading`);
        const result = await grade(run, options.keep);
        batch.results.push(result);
        line = resultText(result);
      } catch (error) {
        const reason = asStop(error).message;
        batch.broken.push({ scenario: name, reason });
        line = `${colours.red("ERROR")} ${name}: ${reason}`;
      }
      doing[job] = "";
      showProgress("");
      print(line);
    }
  };
  await Promise.all(Array.from({ length: Math.min(options.jobs, all) }, work));
  return batch;
}
