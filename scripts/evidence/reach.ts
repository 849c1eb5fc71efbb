// Which changed lines the agent's cases and tests have run, and which they have not.

import { readBytes } from "../base/read.ts";
import { isProductFile, isTestData } from "../languages/file-roles.ts";
import { languageOf } from "../languages/list.ts";
import { changedLinesRun, isChangedLine, mergeCoverage } from "../model/line-coverage.ts";
import type { Coverage } from "../model/outcome.ts";
import type { ProbeRecord, Review, ReviewedFile } from "../model/review.ts";
import { load } from "../store/state.ts";
import { asBuilt } from "../trees/reset.ts";

const NO_CODE = /^\s*($|\/\/|\/\*|\*( |\/|$)|#( |!|$)|[[\](){};,\s]+$)/;
/** The start of a top-level statement that is only for the compiler. */
const DECLARES = /^(package |import\b|export [*{]|(export )?(declare|type|interface) )/;
const BRANCH = /\b(if|elif|else|case|default|catch|except|finally|throw|raise|panic|err|error|exit)\b/i;

/** The source files in which the diff has new lines. */
export function measurable(files: ReviewedFile[]): ReviewedFile[] {
  return files.filter((file) => file.added > 0 && isProductFile(file.path) && !isTestData(file.path));
}

/** Whether a run was measured to reach a changed line of the tree's own files. */
export function ranChangedLine(files: ReviewedFile[], coverage: Coverage = {}): boolean {
  return changedLinesRun(files, coverage).length > 0;
}

/** Puts first, for each case, the lines that the fewest equal cases ran, and then the fewest of all. */
export function mostTellingFirst(linesRun: Record<string, string[]>, differing: string[]): void {
  const weights = new Map<string, number>();
  const cases = Object.entries(linesRun);
  for (const [label, lines] of cases) {
    const weight = differing.includes(label) ? 1 : cases.length;
    for (const line of lines) weights.set(line, (weights.get(line) ?? 0) + weight);
  }
  for (const [, lines] of cases) lines.sort((one, other) => (weights.get(one) ?? 0) - (weights.get(other) ?? 0));
}

export interface Unreached {
  file: string;
  /** Lines with code, with no line between them that ran. */
  lines: number[];
  /** That of the first line. */
  code: string;
  risk: number;
}

export interface Reach {
  /** The riskiest first. */
  ranges: Unreached[];
  /** Of the changed lines with code in the files that were measured. */
  changedLines: { ran: number; total: number };
  /** Changed source files for which no run gave coverage, or only with a gap. */
  notMeasured: string[];
}

/** Of a file that was never loaded, and so could not tell which of its lines count. */
function linesThatMayRun(codeAt: string[]): number[] {
  let declares = false;
  return codeAt.flatMap((code, line) => {
    if (/^[\w$@]/.test(code)) declares = DECLARES.test(code);
    return declares ? [] : line;
  });
}

/** Whether the script may have run the file unseen, as in a build without maps. One in another language did not. */
function isBlindTo(path: string, { file, inputs, coverage = {} }: ProbeRecord): boolean {
  const seen = [file, ...Object.keys(coverage)].flatMap((each) => languageOf(each) ?? []);
  return inputs > 0 && !coverage[path] && (seen.length === 0 || seen.some((each) => each === languageOf(path)));
}

/** Over every probe of the review, and the coverage of its tests. */
export function reachOf(review: Review, ofTests: Coverage | undefined): Reach {
  const probes = load(review.folder, "probes") ?? [];
  const coverage = mergeCoverage([ofTests, ...probes.map((each) => each.coverage)]);
  // The same cases may be sent again with a build that can be measured.
  const latest = [...new Map(probes.map((each) => [each.cases ?? each.id, each])).values()];
  const reach: Reach = { ranges: [], changedLines: { ran: 0, total: 0 }, notMeasured: [] };
  for (const changed of measurable(review.files)) {
    const { path: file, spans } = changed;
    const measured = coverage?.[file];
    if (!measured) {
      reach.notMeasured.push(file);
      continue;
    }
    const text = readBytes(asBuilt(review.trees.diff, file))?.toString() ?? "";
    const codeAt = ["", ...text.split("\n")];
    const hit = new Set(measured.hit);
    const missed = new Set(hit.size > 0 || measured.missed.length > 0 ? measured.missed : linesThatMayRun(codeAt));
    const hasGap = measured.hasGap || latest.some((each) => isBlindTo(file, each));
    if (hasGap && [...missed].some((line) => isChangedLine(changed, line))) {
      reach.notMeasured.push(file);
      continue;
    }
    for (const { parent, diff } of spans) {
      let range: Unreached | undefined;
      for (let line = diff[0]; line < diff[0] + diff[1]; line++) {
        const code = codeAt[line] ?? "";
        if ((text && NO_CODE.test(code)) || !(hit.has(line) || missed.has(line))) continue;
        reach.changedLines.total++;
        if (hit.has(line)) {
          reach.changedLines.ran++;
          range = undefined;
          continue;
        }
        const edited = parent[1] > 0 ? 2 : 0;
        if (!range) {
          range = { file, lines: [], code: code.trim(), risk: edited };
          reach.ranges.push(range);
        }
        range.lines.push(line);
        if (BRANCH.test(`${codeAt[line - 1]} ${code}`)) range.risk = edited + 1;
      }
    }
  }
  reach.ranges.sort((one, other) => other.risk - one.risk);
  return reach;
}

export const rangesOf = ({ ranges }: Reach): { file: string; from?: number; to?: number }[] =>
  ranges.map(({ file, lines }) => ({ file, from: lines[0], to: lines.at(-1) }));

/** As the report has it. `reached` are the locations of tests and leads. */
export function reportedReach(
  { ranges, ...rest }: Reach,
  reached: string[],
): Omit<Reach, "ranges"> & { unreached: { file: string; lines: number[] }[]; untouched: string[] } {
  const unreached = [...new Set(ranges.map(({ file }) => file))].map((file) => ({
    file,
    lines: ranges.flatMap((each) => (each.file === file ? each.lines : [])).sort((a, b) => a - b),
  }));
  const untouched = rest.notMeasured.filter(
    (path) => languageOf(path) && !reached.some((location) => location.startsWith(`${path}:`)),
  );
  return { ...rest, unreached, untouched };
}
