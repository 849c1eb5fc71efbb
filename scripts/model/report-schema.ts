// The report as data. Every output format is drawn from it, and `report --format json` prints it.

import * as z from "zod";
import { ANSWERS, REASONS } from "./answer.ts";
import { LEFT_OUT_REASONS } from "./calls.ts";
import { JUDGEMENTS } from "./gate.ts";
import { STATES } from "./history.ts";
import { LEAD_KINDS, LOCATED_BY } from "./lead.ts";
import { VERDICTS } from "./verdict.ts";

export const REPORT_VERSION = 1;

const view = z.enum(["bug", "intended", "unsure"]).optional();
const failure = z.object({ kind: z.enum(["assertion", "error", "load", "timeout"]), message: z.string() });
const cost = z.object({ calls: z.int().describe("Runner processes started"), ms: z.int().describe("Wall time") });
const location = z.object({
  file: z.string(),
  line: z.int(),
  side: z.enum(["diff", "parent"]).describe("parent when the line exists only there"),
});

const located = {
  locatedBy: z.enum(LOCATED_BY),
  fileOnly: z.boolean().optional().describe("The line of a guess is only the file's first changed one"),
};
const suiteRun = z.object({ status: z.enum(["green", "red", "flaky"]), passed: z.int().optional() }).optional();

const caught = z.object({
  name: z.string(),
  path: z.string().describe("Where save puts the test"),
  needsTest: z.boolean().optional().describe("A probe showed it, so save asks for a test to be written"),
  risk: z.string(),
  intentRef: z.int().describe("0 for a test of the project that the plan does not mention"),
  lead: z.enum(LEAD_KINDS).optional().describe("The kind of lead that it is, if it is one"),
  severity: z.enum(["high", "medium", "low"]),
  location,
  ...located,
  failure,
  case: z.string().optional().describe("For a lead of a probe, the line of its script that made the case"),
  isOld: z.boolean().optional().describe("The parent breaks the promise too, so it does not count against the diff"),
  citedWith: z.string().optional().describe("The first of the leads that its risk cites together"),
  promise: z
    .object({ quote: z.string(), source: z.string().describe("file:line, message, request, universal or reviewer") })
    .optional()
    .describe("For a bug in new code, the promise that it breaks"),
  fix: z
    .object({
      verified: z.boolean(),
      reason: z.string(),
      patch: z.string().optional().describe("A unified diff against the diff's code, if it is verified"),
      changes: z
        .array(z.object({ file: z.string(), from: z.int(), to: z.int(), lines: z.array(z.string()) }))
        .optional()
        .describe("The same as ranges of lines, each with what replaces it"),
    })
    .optional(),
  mutantKilled: z.enum(["yes", "no", "skipped:degraded", "none"]),
  mutantNote: z.string().optional(),
  change: z.string().optional(),
  cause: z.string().optional(),
  views: z.object({ intent: view, contract: view, callers: view }),
  missingViews: z.array(z.string()),
  signals: z.array(z.object({ name: z.string(), points: z.enum(["bug", "noise"]), text: z.string() })),
  judgement: z.enum(JUDGEMENTS),
  question: z.string().optional(),
  state: z.enum(STATES),
  reproduce: z.string().describe("A shell command; it works until the review is discarded"),
  logs: z.object({ parent: z.string().optional(), diff: z.string().optional() }),
});

const finding = caught
  .extend({ rank: z.number(), tests: z.array(z.string()), catches: z.array(caught) })
  .describe("The catches of one cause. Its own fields are those of the first");

export const reportSchema = z
  .object({
    version: z.literal(REPORT_VERSION),
    review: z.string(),
    target: z.string(),
    commit: z.string().nullable().describe("The diff's commit; null for uncommitted changes"),
    testCommand: z.string(),
    testCommandSource: z.string(),
    catching: z.int().describe("The N of the title: catching tests that were not judged intended"),
    evidence: z.boolean().describe("False when no test or case ran validly"),
    answer: z
      .object({ status: z.enum(ANSWERS), reasons: z.array(z.object({ code: z.enum(REASONS), count: z.int() })) })
      .describe("Whether it is safe to commit. The headline and --fail-on say the same"),
    rechecked: z.boolean().describe("Whether the answer is about the working tree, as recheck saw it"),
    suite: z
      .object({
        parent: suiteRun,
        diff: suiteRun,
        countsPackages: z.boolean().optional().describe("Whether `passed` counts a whole package as one"),
      })
      .describe("The declared command on each side, where it ran"),
    intents: z.array(z.object({ intent: z.string(), invariants: z.string(), kind: z.string().optional() })),
    findings: z.array(finding),
    hardening: z.array(z.object({ name: z.string(), path: z.string(), risk: z.string(), location })),
    uncovered: z.array(z.object({ risk: z.string(), reason: z.string(), location })),
    tests: z.array(
      z.object({
        name: z.string(),
        verdict: z.enum(VERDICTS),
        reason: z.string().optional(),
        failure: failure.optional(),
      }),
    ),
    probes: z.array(z.object({ file: z.string(), inputs: z.int(), differences: z.int() })),
    unreached: z
      .array(z.object({ file: z.string(), lines: z.array(z.int()) }))
      .describe("Changed lines that no case or generated test ran"),
    changedLines: z
      .object({ ran: z.int(), total: z.int() })
      .describe("Changed lines with code in the files that were measured, and how many of them ran"),
    notMeasured: z.array(z.string()).describe("Changed source files without coverage"),
    untouched: z.array(z.string()).describe("Those of them in which no valid test or lead is located"),
    leads: z.array(
      z.object({
        id: z.string(),
        kind: z.enum(LEAD_KINDS),
        location: z.string(),
        ...located,
        summary: z.string(),
        parent: z.string(),
        diff: z.string(),
        fields: z.array(z.object({ path: z.string(), parent: z.string(), diff: z.string() })).optional(),
        confirmed: z.boolean(),
        judgement: z.enum(JUDGEMENTS).optional(),
        followed: z.boolean().describe("False when it is neither in the plan nor a finding"),
      }),
    ),
    relatedTests: z
      .array(z.string())
      .describe("The project's test files that ran on the diff in place of the whole suite"),
    suiteOnDiff: z.enum(["whole", "related", "none"]).describe("How much of the project's suite ran on the diff"),
    replayed: z
      .object({
        calls: z.int(),
        differences: z.int(),
        leftOut: z
          .array(z.object({ reason: z.enum(LEFT_OUT_REASONS), name: z.string().optional(), calls: z.int() }))
          .optional(),
        outOfTime: z.boolean().optional(),
      })
      .optional()
      .describe("The recorded and varied calls that were compared, and the steady differences among those tried again"),
    notes: z.array(z.string()),
    stages: z.record(z.string(), cost),
  })
  .meta({ title: "jit-review report" });

export type Report = z.infer<typeof reportSchema>;
export type Finding = Report["findings"][number];
export type Caught = Finding["catches"][number];
export type ReportLocation = Caught["location"];
