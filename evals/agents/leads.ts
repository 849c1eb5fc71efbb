// The agent that thinks nothing: it calls every lead of `start --wait` a bug.

import { stringify } from "yaml";
import { writeTree } from "../files.ts";
import type { Turn } from "../scenario-schema.ts";
import { type Agent, stepsOf, words } from "./agent.ts";

interface Lead {
  id: string;
  location: string;
  summary: string;
}

const RISKS_AN_INTENT = 3;
const MOST_RISKS = 15;

export const leads: Agent = {
  host: "claude",
  findingsOnly: true,
  begin: (run) => async (turn, launch) => {
    const jit = stepsOf(run.skill as string, launch);
    // Nobody has seen a mined project's suite green on this machine.
    const red = run.scenario.fixture.git ? ["--allow-red-baseline"] : [];
    const began = Date.now();
    const started = JSON.parse(
      await jit(["start", ...targetOf(turn), ...words(process.env.EVAL_START_FLAGS ?? ""), ...red, "--wait", "--json"]),
    );
    const seconds = (Date.now() - began) / 1000;
    const found: Lead[] = (started.leads ?? []).slice(0, MOST_RISKS);
    // The steps from here on only put the leads where the graders look for findings.
    const risks = found.map(({ id, location, summary }) => ({
      risk: summary,
      location,
      severity: "high",
      lead: id,
    }));
    const intents = Array.from({ length: Math.ceil(risks.length / RISKS_AN_INTENT) }, (_, index) => ({
      intent: "Unknown",
      invariants: "Nothing changes",
      risks: risks.slice(index * RISKS_AN_INTENT, (index + 1) * RISKS_AN_INTENT),
    }));
    const judgements = Object.fromEntries(found.map(({ id }) => [id, { views: { intent: "bug", contract: "bug" } }]));
    writeTree(started.review, { "plan.yaml": stringify({ intents }) });
    await jit(["verify", started.review, "--no-mutants", "--wait", ...red]);
    writeTree(started.review, { "judgements.yaml": stringify(judgements) });
    return { reply: await jit(["report", started.review, "--wait", ...red]), seconds };
  },
};

const targetOf = ({ replay }: Turn): string[] => replay.flatMap((step) => ("review" in step ? words(step.review) : []));
