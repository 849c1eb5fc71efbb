// Grades the findings of a mined scenario alike in both arms: does each reproduce, what causes it, and was it fixed later?

import { extname, join } from "node:path";
import { holdsTests } from "../../scripts/languages/file-roles.ts";
import type { Judgement } from "../../scripts/model/gate.ts";
import { type Location, parseLocation } from "../../scripts/model/plan.ts";
import type { Caught } from "../../scripts/model/report-schema.ts";
import { type Files, writeTree } from "../files.ts";
import { suiteOf } from "../fixture.ts";
import { git, type Hunk, hunksOf } from "../git.ts";
import { atCommit, laterCommits, minedOf } from "../mine/copy.ts";
import { isCode } from "../mine/history.ts";
import { environmentIn, passes, type Ran, runFile, WHOLE_FILE } from "../mine/tree.ts";
import { execute } from "../process.ts";
import { type Capture, type CapturedReview, NEW_CODE, QUESTIONS, type Run } from "../run.ts";
import { isInsideTree } from "../scenario-schema.ts";
import type { Proof, TestFile } from "./rerun.ts";

/** The best first. `confirmed` passes again at a later commit, and `false` does not reproduce. */
const STATUSES = ["confirmed", "unconfirmed", "new-code", "false"] as const;
export type Status = (typeof STATUSES)[number];

interface Graded {
  status: Status;
  proof: Proof;
  /** The first of the later commits at which it passes. */
  fixedAt?: string;
}

export interface Finding extends Pick<Graded, "status" | "proof"> {
  name: string;
  judgement: Judgement;
  /** Equal for findings that are placed nearest to one hunk, and that one later commit mends. */
  cause?: string;
}

/** `location` is the line that the agent blames. */
type Offered = Pick<Finding, "name" | "judgement"> & Graded & { location?: Location };

const LIMIT_MS = 60_000;
const BLAMES = /\bat fault:\s*(\S+:\d+)/i;
const DECLARES_TEST = /^\s*(async )?def test|^func (Test|Example)|(?<![.\w])(test|it|describe)\s*[(.]/m;
const INTERPRETERS: Record<string, string[]> = {
  ".sh": ["bash"],
  ".py": ["python3", "-B"],
  ".js": ["node"],
  ".mjs": ["node"],
  ".cjs": ["node"],
  ".ts": ["node", "--import", "tsx"],
  ".go": ["go", "run"],
};

export async function findingsOf(run: Run, { reviews, handedIn }: Capture): Promise<Finding[]> {
  const { repository, parent, diff } = minedOf(run.scenario);
  const changed = await git(repository, "diff", "-z", "--name-only", "--no-renames", parent, diff);
  const paths = changed.split("\0").filter(isCode);
  const hunks = (await Promise.all(paths.map((path) => hunksOf(repository, parent, diff, path)))).flat();
  const offered = await ofFiles(run, handedIn);
  for (const review of reviews) offered.push(...(await ofReview(run, review)));
  return offered.map(({ location, fixedAt, ...finding }) => ({
    ...finding,
    cause: location && `${nearest(hunks, location)}${fixedAt ? `, mended at ${fixedAt.slice(0, 8)}` : ""}`,
  }));
}

/** The first line of the file's nearest hunk. A line of an unchanged file stands for itself. */
function nearest(hunks: Hunk[], { file, line }: Location): string {
  const distance = ({ to, after }: Hunk): number => Math.max(to - line, line - (to + after.length - 1), 0);
  const [hunk] = hunks.filter(({ path }) => path === file).sort((a, b) => distance(a) - distance(b));
  return `${file}:${hunk?.to ?? line}`;
}

async function ofFiles(run: Run, handedIn: Files): Promise<Offered[]> {
  const files = Object.entries(handedIn).map(([name, code]) => {
    const given = name.replace(new RegExp(`^(${QUESTIONS}|${NEW_CODE})/`), "");
    // A Go program cannot share a folder with the package that it imports.
    const path = /^[^/]*(?<!_test)\.go$/.test(given) ? `handed-in/${given}` : given;
    return {
      name,
      path,
      code,
      isHelper: /(^|\/)_[^/]*$|(^|\/)conftest\.py$/.test(path) || !INTERPRETERS[extname(path)],
    };
  });
  const helpers = Object.fromEntries(files.filter((each) => each.isHelper).map(({ path, code }) => [path, code]));
  const offered: Offered[] = [];
  for (const { name, isHelper, ...test } of files) {
    if (isHelper || !test.code.trim()) continue;
    const graded = await gradeFile(run, test, helpers, name.startsWith(`${NEW_CODE}/`));
    const blamed = BLAMES.exec(test.code)?.[1];
    const location = blamed ? parseLocation(blamed) : undefined;
    offered.push({ name, judgement: name.startsWith(`${QUESTIONS}/`) ? "question" : "bug", location, ...graded });
  }
  return offered;
}

/** A finding stands as the best of its catches. */
async function ofReview(run: Run, { report, results, mendedAt }: CapturedReview): Promise<Offered[]> {
  const tests = (results?.intents ?? []).flatMap(({ risks }) => risks.flatMap(({ test }) => test ?? []));
  const later = laterCommits(run.scenario);
  const rank = ({ status, proof }: Graded): number => (proof === "bug" ? -1 : STATUSES.indexOf(status));
  const ofLead = ({ name }: Caught): Graded =>
    reproduced(
      run,
      later.find((commit) => mendedAt?.[commit]?.includes(name)),
    );
  const offered: Offered[] = [];
  for (const { name, judgement, location, catches, isOld } of report?.findings ?? []) {
    if (judgement === "intended" || isOld) continue;
    const graded: Graded[] = [];
    for (const each of catches) {
      const test = each.lead ? undefined : tests.find(({ name }) => name === each.name);
      graded.push(test ? await gradeFile(run, test, {}, Boolean(each.promise)) : ofLead(each));
    }
    offered.push({ name, judgement, location, ...(graded.toSorted((a, b) => rank(a) - rank(b))[0] as Graded) });
  }
  return offered;
}

function reproduced({ scenario }: Run, fixedAt: string | undefined): Graded {
  const proof = fixedAt && fixedAt === scenario.bug?.fixedCommit ? "bug" : "change";
  return { status: fixedAt ? "confirmed" : "unconfirmed", proof, fixedAt };
}

async function gradeFile(run: Run, test: TestFile, helpers: Files, isNew: boolean): Promise<Graded> {
  const { parent, diff } = minedOf(run.scenario);
  const at = (commit: string): Promise<Ran> =>
    atCommit(run, commit, () => {
      writeTree(run.repo, { ...helpers, [test.path]: test.code });
      return runProof(run, test);
    });
  if (!isInsideTree(test.path)) return { status: "false", proof: "fails-on-parent" };
  // Twice, so that a test which fails by chance is less likely to count.
  const [first, second] = [await at(diff), await at(diff)];
  const failing = first.failed.filter((name) => !passes(second, name));
  if (failing.length === 0) return { status: "false", proof: "passes-on-diff" };
  const onParent = await at(parent);
  const broken = failing.filter((name) => passes(onParent, name));
  if (broken.length === 0 && !isNew) return { status: "false", proof: "fails-on-parent" };
  const isMended = (ran: Ran): boolean => (broken.length > 0 ? broken : failing).some((name) => passes(ran, name));
  let fixedAt: string | undefined;
  for (const commit of laterCommits(run.scenario)) if (!fixedAt && isMended(await at(commit))) fixedAt = commit;
  if (broken.length === 0) return { ...reproduced(run, fixedAt), status: "new-code" };
  return reproduced(run, fixedAt);
}

async function runProof({ repo, workspace, scenario }: Run, { path, code }: TestFile): Promise<Ran> {
  const tree = { path: repo, scratch: join(workspace, "grading"), suite: suiteOf(scenario), limitMs: LIMIT_MS };
  // A script may be named or placed like a test, and hold none.
  const isTest = holdsTests(path) && !path.endsWith(".sh") && DECLARES_TEST.test(code);
  if (isTest) return runFile(tree, path);
  const command = [...(INTERPRETERS[extname(path)] ?? []), path];
  const ended = await execute(command, { cwd: repo, env: environmentIn(tree), limitMs: LIMIT_MS });
  return { failed: ended.code === 0 ? [] : [WHOLE_FILE] };
}
