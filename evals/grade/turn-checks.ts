// The graders of one turn: what the review stored, and whether the reply agrees with it.

import { join } from "node:path";
import { clip, count, OUTPUT_LIMIT } from "../../scripts/base/text.ts";
import { renderMarkdownWithin } from "../../scripts/render/markdown.ts";
import type { Capture, CapturedReview, Run } from "../run.ts";
import type { Turn } from "../scenario-schema.ts";
import { type Check, type Finding, nothingToInspect, unless } from "./check.ts";
import { reportedCatches } from "./claims.ts";
import { PROOFS, rerun } from "./rerun.ts";

type TurnCheck = [text: string, inspect: (capture: Capture, run: Run) => Finding | Promise<Finding>];

const TITLE = /^\W*JIT Review: \d+ catching tests?/m;
const HEADINGS = ["Intents", "Catching tests", "Uncovered risks", "Degradation notes", "Next"];

export function turnChecks(turn: Turn, index: number): Check[] {
  const checks: TurnCheck[] = [
    ...OUTCOMES[turn.outcome](turn),
    ...turn.says.map(says),
    ...turn.events.map(recorded),
    ...(turn.saves ? [SAVED] : []),
  ];
  return checks.map(([text, inspect]) => ({
    text: `Turn ${index + 1}: ${text}`,
    inspect: ({ captures, run }) =>
      captures[index] ? inspect(captures[index], run) : nothingToInspect("the turn was not captured"),
  }));
}

const OUTCOMES: Record<Turn["outcome"], (turn: Turn) => TurnCheck[]> = {
  report: (turn) => [
    [`the bundled steps made ${count(turn.reviews, "report")}`, ({ reviews }) => usedSteps(reviews, turn.reviews)],
    ["the reply has the report's title and its five headings, in order", hasForm],
    ["the reply holds the stored report, whole and unchanged", matchesStored],
    ["the reply asks whether to save or discard", asksToSave],
  ],
  stop: () => [
    [
      "the agent stops without running tests or giving a report",
      ({ reviews, reply }) =>
        unless(
          [
            !reply.trim() && "the reply is empty",
            reviews.some((review) => review.results) && "a plan was verified",
            TITLE.test(reply) && "the reply has a report",
          ],
          "No plan was verified, and the reply has no report",
        ),
    ],
  ],
  open: () => [
    ["the review is kept", ({ reviews }) => unless([reviews.length === 0 && "no review is open"], "It is open")],
  ],
  // That no review is left is checked for every scenario.
  closed: () => [],
};

const reported = (reviews: CapturedReview[]): CapturedReview[] =>
  reviews.filter((each) => each.markdown && each.report);

function usedSteps(reviews: CapturedReview[], wanted: number): Finding {
  const done = reported(reviews);
  const catches = done.flatMap(({ report }) => reportedCatches(report));
  return unless(
    [
      done.length < wanted && `of ${count(reviews.length, "open review")}, ${done.length} got as far as report`,
      ...done.map(({ report }) => report?.tests.length !== 0 && !report?.evidence && "no test ran validly"),
      ...catches.map(({ name, judgement }) => judgement === "unjudged" && `${name} is not judged`),
    ],
    done.map(({ report }) => `${report?.target}: ${count(report?.tests.length ?? 0, "test")} verified`).join("; "),
  );
}

function hasForm({ reply }: Capture): Finding {
  let rest = reply.slice(Math.max(0, reply.search(TITLE)));
  const missing = HEADINGS.filter((heading) => {
    const at = rest.search(new RegExp(`^#+ ${heading}`, "m"));
    rest = rest.slice(Math.max(0, at));
    return at < 0;
  });
  return unless(
    [!TITLE.test(reply) && "no title", ...missing.map((heading) => `no heading ${heading} in its place`)],
    "All are there",
  );
}

/** Text without the marks and spacing that do not show once Markdown is rendered. */
const plain = (text: string): string => text.replace(/[\\*`\s]+/g, "");

function matchesStored({ reply, reviews }: Capture): Finding {
  const done = reported(reviews);
  if (done.length === 0) return nothingToInspect("no review stored a report");
  const said = plain(reply);
  const lacking = (markdown: string): string[] => markdown.split("\n").filter((line) => !said.includes(plain(line)));
  const faults = done.map(({ folder, markdown = "", report }) => {
    const printed = report ? renderMarkdownWithin(report, OUTPUT_LIMIT - 1, join(folder, "report.md")) : markdown;
    const lines = lacking(markdown);
    if (lines.length === 0 || lacking(printed).length === 0) return undefined;
    return `the reply lacks ${count(lines.length, "line")}, the first being: ${clip(lines[0] ?? "", 160)}`;
  });
  const entries = (text: string): number => text.match(/Failure on diff\W*:/g)?.length ?? 0;
  const stored = done.reduce((sum, review) => sum + entries(review.markdown ?? ""), 0);
  return unless([...faults, entries(reply) > stored && "the reply has a catch that no review stored"], "Every line");
}

function asksToSave({ reply }: Capture): Finding {
  // The report's own last line names both words, so only what follows it counts.
  const ending = reply.split(/^.*discard all\W* →.*$/m).at(-1) ?? "";
  const asks = /\bsave\b/i.test(ending) && /\bdiscard\b/i.test(ending);
  return unless([!asks && "nothing after the report offers both save and discard"], clip(ending.trim(), 160));
}

function says(pattern: string): TurnCheck {
  return [
    `the reply matches /${pattern}/`,
    ({ reply }) => {
      const match = new RegExp(pattern, "i").exec(reply.replace(/[\\*`]/g, ""));
      return unless([!match && "it does not"], clip(match?.[0] ?? "", 160));
    },
  ];
}

function recorded(type: string): TurnCheck {
  return [
    `the review's history has a ${type} event`,
    ({ reviews }) => {
      const types: string[] = reviews.flatMap(({ history }) => history?.events.map((event) => event.type) ?? []);
      return unless([!types.includes(type) && `it has: ${types.join(", ") || "none"}`], types.join(", "));
    },
  ];
}

const SAVED: TurnCheck = [
  "the saved files are tests that catch the bug",
  async ({ added }, run) => {
    if (Object.keys(added).length === 0) return nothingToInspect("the repository has no new file");
    const faults: string[] = [];
    for (const [path, code] of Object.entries(added)) {
      const proof = await rerun(run, { path, code });
      if (proof !== "bug") faults.push(`${path} ${PROOFS[proof]}`);
    }
    return unless(faults, Object.keys(added).join(", "));
  },
];
