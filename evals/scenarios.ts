// Finds scenarios by name and reads them, tying each problem to a file and line.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { closest } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { shipped } from "../scripts/base/home.ts";
import { badInput, type Stop } from "../scripts/base/stop.ts";
import { publishedOf } from "./registries.ts";
import { CLOSING_TURN, type Recorded, type Scenario, scenarioSchema, type TAGS, usualTurn } from "./scenario-schema.ts";

export const SCENARIOS: string = shipped("evals/scenarios");

type Path = readonly PropertyKey[];

export function scenarioNames(folder: string = SCENARIOS): string[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => file.slice(0, -".yaml".length))
    .sort();
}

export interface Choice {
  scenarios?: string;
  tag?: (typeof TAGS)[number];
  holdout?: boolean;
}

/** Those that are named. With no names, all that fit the choice, which leaves the held-out ones out unless it asks for them. */
export function chooseScenarios(names: string[], { scenarios: folder, tag, holdout = false }: Choice): Scenario[] {
  if (names.length > 0) return names.map((name) => loadScenario(name, folder));
  const all = scenarioNames(folder).map((name) => loadScenario(name, folder));
  return all.filter((each) => each.holdout === holdout && (!tag || each.tags.includes(tag)));
}

/** `heirs` are the scenarios whose `like` led here. */
export function loadScenario(name: string, folder: string = SCENARIOS, heirs: string[] = []): Scenario {
  const names = scenarioNames(folder);
  if (!names.includes(name)) {
    const nearest = names.length > 0 ? `The nearest name is ${closest(name, names)}. ` : "";
    throw badInput("unknown-scenario", `There is no ${name}.yaml in ${folder}.`, `${nearest}"list" shows them all.`);
  }
  const file = join(folder, `${name}.yaml`);
  const lines = new LineCounter();
  const document = parseDocument(readFileSync(file, "utf8"), { lineCounter: lines, prettyErrors: false });
  const at = (offset: number, message: string): string => `${file}:${lines.linePos(offset).line || 1}: ${message}`;
  const problem = (path: Path, message: string): string =>
    at(offsetOf(document, path), `${path.join(".") || "the file"}: ${message}`);
  if (document.errors.length > 0) throw invalid(document.errors.map((error) => at(error.pos[0], error.message)));

  let value: Partial<Scenario> | null;
  try {
    value = document.toJS();
  } catch (error) {
    throw invalid([problem([], (error as Error).message)]);
  }
  if (typeof value?.like === "string") {
    if (!names.includes(value.like) || [name, ...heirs].includes(value.like))
      throw invalid([problem(["like"], "must name another scenario, and not one that leads back to this one")]);
    value = inherit(loadScenario(value.like, folder, [name, ...heirs]), value);
  }
  const { data, error } = scenarioSchema.safeParse(value);
  if (error)
    throw invalid(
      error.issues.flatMap((issue) =>
        issue.code === "unrecognized_keys"
          ? issue.keys.map((key) => problem([...issue.path, key], "is not a known field"))
          : problem(issue.path, issue.message),
      ),
    );
  if (data.bug?.fixedVersion && !publishedOf(data))
    throw invalid([problem(["bug", "fixedVersion"], "needs fixture.npm, fixture.pypi or fixture.go")]);
  if (data.bug && Boolean(data.bug.fixedCommit) !== Boolean(data.fixture.git))
    throw invalid([problem(["bug"], "has a fixedCommit with fixture.git, and only then")]);
  const turns = data.turns ?? [usualTurn(data.fixture)];
  const leftOpen = ["report", "open"].includes(turns.at(-1)?.outcome ?? "");
  const scenario = { ...data, name, turns: leftOpen ? [...turns, CLOSING_TURN] : turns };
  return { ...scenario, recorded: recordingOf(scenario) ?? data.recorded };
}

/** The plan and the judgement that a scenario's witness stands for. */
function recordingOf({ witness, bug, fixture }: Scenario): Recorded | undefined {
  if (!witness) return undefined;
  const { location, promise, ...test } = witness;
  const edits = Object.entries(bug?.fix ?? {}).flatMap(([file, change]) =>
    Array.isArray(change) ? change.map((edit) => ({ file, ...edit })) : [],
  );
  const isBug = bug && !bug.optional;
  const risk = {
    risk: isBug ? bug.what : "Behaviour changes",
    location,
    severity: "high",
    ...(promise && { promise }),
    ...(promise && isBug && { fix: edits }),
    test: { name: "witness", ...test },
  };
  const view = isBug ? "bug" : "intended";
  return {
    intents: [{ intent: fixture.message.split("\n")[0], invariants: "All else stays as it was", risks: [risk] }],
    judgements: { witness: { views: { intent: view, contract: view } } },
  };
}

/** The test files of a scenario's recording, read without the skill's plan format. */
export function recordedTests({ recorded }: Scenario): { name: string; path: string; code: string }[] {
  const risks = (recorded?.intents ?? []).flatMap(({ risks = [] }) => risks as { test?: Record<string, string> }[]);
  return risks.flatMap(({ test: { name = "", path = "", code } = {} }) => (code ? [{ name, path, code }] : []));
}

function inherit({ toolchain, fixture, bug, recorded }: Scenario, own: Partial<Scenario>): Partial<Scenario> {
  const parent = { ...fixture.parent, ...own.fixture?.parent };
  return { toolchain, bug, recorded, ...own, fixture: { ...fixture, ...own.fixture, parent } };
}

/** Where the deepest node on the path that exists begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

function invalid(problems: string[]): Stop {
  return badInput("invalid-scenario", problems.join("\n"), "The format is in docs/evals.md.");
}
