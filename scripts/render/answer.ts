// The answer in words: the bold line under a report's title.

import { count } from "../base/text.ts";
import type { Answer, Reason } from "../model/answer.ts";

export interface Wording {
  /** How many of the bugs are in new code. */
  inNewCode: number;
  /** Whether the answer is about the working tree, as `recheck` saw it. */
  isRechecked: boolean;
  /** What ran, for a safe answer. */
  tested: string;
  uncovered: number;
}

const WORDS: Record<Reason["code"], (many: number, wording: Wording) => string> = {
  bug: (many, { inNewCode }) =>
    `it has ${count(many, "proven bug")}${inNewCode === 0 ? "" : inNewCode === many ? " in new code" : ` (${inNewCode} in new code)`}`,
  "suite-red": (_, { isRechecked }) => `the project's own tests fail on ${isRechecked ? "the working tree" : "it"}`,
  "unconfirmed-change": (many) => `it has ${count(many, "proven change")} in behaviour that the author has to confirm`,
  "broken-promise": (many) => `it has ${count(many, "broken promise")} in new code that the author has to confirm`,
  "open-lead": (many) => `${count(many, "lead")} showed a difference that nobody followed up`,
  "failing-promise": (many) => `${count(many, "test")} of a promise failed, with no fix to show why`,
  "flips-on-diff": (many) => `${count(many, "check")} failed now and then, and only on the diff`,
  "no-evidence": () => "there is no evidence from tests, since none ran validly on both sides",
  "no-review": () => "check runs only what the project has, and is no review",
  "baseline-not-green": () => "the project's suite is not green on the parent",
  "search-unfinished": () => "the search for leads did not come to its end",
  "suite-not-run": (_, { isRechecked }) =>
    isRechecked
      ? "the project's suite has not run on the working tree as it is; recheck runs it"
      : "the project's whole suite has not run on it; start --whole-suite or report --fail-on bug runs it",
  "suite-ran-nothing": () => "the project's suite ran no test on it",
  "suite-lost-tests": (many) =>
    `the project's suite had ${many} fewer ${many === 1 ? "pass" : "passes"} than on the parent`,
  "suite-uncounted": () => "the project's test command does not show that it ran any test of the changed code",
};

export function headline({ status, reasons }: Answer, wording: Wording): string {
  const said = (some: Reason[]): string =>
    some.map(({ code, count: many }) => WORDS[code](many, wording)).join(", and ");
  const grave = reasons.filter(({ code }) => code === "bug" || code === "suite-red");
  const toConfirm = reasons.filter(({ code }) => code === "unconfirmed-change" || code === "broken-promise");
  if (grave.length > 0) return `**Not safe to commit:** ${said(grave)}.`;
  if (status === "not-safe") return `**Not yet safe to commit:** ${said(toConfirm)}.`;
  if (status === "not-known") return `**Not known to be safe to commit:** ${said(reasons)}.`;
  const but = wording.uncovered > 0 ? `, but ${count(wording.uncovered, "risk")} stayed uncovered` : "";
  return wording.isRechecked
    ? `**Safe to commit with the fixes in the working tree:** no catching test fails there, and the project's suite passes${but}.`
    : `**Safe to commit, as far as was tested:** ${wording.tested} and the project's suite showed no unintended change${but}.`;
}
