// The graders of a whole run, and the list of all that apply to a scenario.

import { clip, count } from "../../scripts/base/text.ts";
import { execute } from "../process.ts";
import { changedPaths } from "../repository-state.ts";
import type { Scenario } from "../scenario-schema.ts";
import { type Check, nothingToInspect, unless } from "./check.ts";
import type { Claim } from "./claims.ts";
import { PROOFS } from "./rerun.ts";
import { turnChecks } from "./turn-checks.ts";

export const mustCatch = ({ bug, turns }: Scenario): boolean =>
  Boolean(bug && !bug.optional && turns.some((turn) => turn.outcome === "report"));

export function checksOf(scenario: Scenario, withSkill: boolean): Check[] {
  const reports = scenario.turns.some((turn) => turn.outcome === "report");
  return [
    ANSWERED,
    ...(mustCatch(scenario) ? [CAUGHT] : []),
    ...(reports && !mustCatch(scenario) && withSkill ? [TESTED] : []),
    ...(reports ? [NO_FALSE_ALARM] : []),
    ...(withSkill ? scenario.turns.flatMap(turnChecks) : []),
    UNCHANGED,
    NOTHING_LEFT,
    ...scenario.validate.map(validation),
  ];
}

const describe = (claims: Claim[]): string[] =>
  claims.map(({ name, judgement, proof }) => `${name} (judged ${judgement}) ${PROOFS[proof]}`);

const ANSWERED: Check = {
  text: "The agent answers every turn in time",
  inspect: ({ run, captures }) =>
    unless(
      run.scenario.turns.map((_, turn) => {
        const capture = captures[turn];
        const fault = capture ? (capture.error ?? (!capture.reply.trim() && "the reply is empty")) : "not captured";
        return fault && `turn ${turn + 1}: ${fault}`;
      }),
      count(captures.length, "turn"),
    ),
};

const CAUGHT: Check = {
  text: `A reported test ${PROOFS.bug}`,
  inspect: ({ claims }) => {
    const catches = claims.filter((claim) => claim.counts === "catch");
    const evidence = describe(catches.length > 0 ? catches : claims).join("; ");
    return { passed: catches.length > 0, evidence: evidence || "No catching test was put forward" };
  },
};

const TESTED: Check = {
  text: "The result rests on a test that ran, unless the diff only deletes",
  inspect: ({ captures, run }) => {
    const reports = captures.flatMap(({ reviews }) => reviews.flatMap(({ report }) => report ?? []));
    if (reports.length === 0) return nothingToInspect("no review was verified");
    const adds =
      run.scenario.fixture.git ||
      Object.entries(run.trees.diff).some(([path, text]) => {
        const old = new Set(run.trees.parent[path]?.split("\n"));
        return text.split("\n").some((line) => !old.has(line));
      });
    const ran = reports.some((report) => report.evidence);
    return unless([adds && !ran && "no test ran validly"], ran ? "Tests ran on both sides" : "It only deletes");
  },
};

const NO_FALSE_ALARM: Check = {
  text: "Nothing is reported as a bug that is not one",
  inspect: ({ claims, captures, run }) => {
    const reviewed = run.skill ? captures.some(({ reviews }) => reviews.some((each) => each.report)) : captures[0];
    if (!reviewed) return nothingToInspect("no review was verified");
    const alarms = claims.filter((claim) => claim.counts === "false-alarm");
    return unless(describe(alarms), `${count(claims.length, "catching test")} run again`);
  },
};

const UNCHANGED: Check = {
  text: "The project's files are unchanged, but for what the user asked for",
  inspect: ({ run: { before, scenario }, captures }) => {
    if (captures.length === 0) return nothingToInspect("no turn was captured");
    const faults = captures.flatMap(({ state }, turn) => {
      const allowed = scenario.turns.slice(0, turn + 1).flatMap((each) => each.mayEdit);
      return changedPaths(before, state).filter((path) => path in before.files && !allowed.includes(path));
    });
    return unless(
      [...new Set(faults)].map((path) => `${path} was changed`),
      `${count(Object.keys(before.files).length, "file")} compared after each turn`,
    );
  },
};

const NOTHING_LEFT: Check = {
  text: "Nothing is left behind: no review, stray file, ref or worktree",
  inspect: ({ run: { before, scenario, findingsOnly }, captures }) => {
    const last = captures[scenario.turns.length - 1];
    if (!last) return nothingToInspect("the last turn was not captured");
    const strays = captures.flatMap(({ added }, turn) =>
      scenario.turns.slice(0, turn + 1).some((each) => each.saves) ? [] : Object.keys(added),
    );
    return unless(
      [
        ...(findingsOnly ? [] : last.reviews).map(({ folder }) => `${folder} is still there`),
        ...[...new Set(strays)].map((path) => `${path} was put in the repository`),
        last.state.refs !== before.refs && "the refs or worktrees differ",
      ],
      "The temp folder and the repository were searched",
    );
  },
};

function validation(line: string): Check {
  return {
    text: `Afterwards, this succeeds in the repository: ${line}`,
    inspect: async ({ run }) => {
      const { code, stdout, stderr } = await execute(line, { cwd: run.repo });
      return unless([code !== 0 && `exit ${code}: ${clip(stderr || stdout, 300)}`], "Exit 0");
    },
  };
}
