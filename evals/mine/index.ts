// The `mine` command: turns a repository's history into scenario files, by running its tests and with no model.

import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { stringify } from "yaml";
import { isInside, realPath } from "../../scripts/base/authority.ts";
import { hash } from "../../scripts/base/hash.ts";
import { badInput } from "../../scripts/base/stop.ts";
import { count } from "../../scripts/base/text.ts";
import type { Output } from "../../scripts/steps/step.ts";
import { git } from "../git.ts";
import { SCENARIO_FORMAT } from "../scenario-schema.ts";
import {
  type Commit,
  commitsOf,
  type Dates,
  type Hint,
  hintsOf,
  lineOf,
  MOST_WEIGHT,
  mayBeFix,
  soundsLikeFix,
  testsOf,
} from "./history.ts";
import { openJournal } from "./journal.ts";
import { declaredSuite, toolchainOf } from "./suite.ts";
import { DROPS, type Drop, type Found, trace } from "./trace.ts";
import { cloneShared, moveTo, type Ran, runFile, setUp, type Tree } from "./tree.ts";

export interface MineOptions extends Dates {
  out: string;
  testCommand?: string;
  setup?: string;
  quick?: boolean;
  fixes?: string[];
  max?: number;
  minutes?: number;
  unlabelled: number;
  reruns: number;
  timeout: number;
  holdout?: boolean;
}

interface Mined {
  name: string;
  kind: Found["kind"] | "unlabelled";
  parent: string;
  diff: string;
  fix: string | null;
}

/** Of one fix, the test files that are tried. */
const MOST_TEST_FILES = 2;

class OutOfTime extends Error {}

export async function mine(given: string, options: MineOptions, print: (line: string) => void): Promise<Output> {
  const [repo, out] = [realPath(resolve(given)), realPath(resolve(options.out))];
  const tip = await tipOf(repo);
  if (isInside(repo, out))
    throw badInput("out-in-repository", `${out} is inside the repository.`, "Give --out a folder outside it.");
  const { setup, reruns, holdout } = options;
  const project = basename(repo).replace(/\.git$/, "");
  // Outside `out`, since runners take settings and packages from the folders above their own.
  const work = join(realPath(tmpdir()), `mining-${hash(`${repo} ${out} ${setup}`).slice(0, 12)}`);
  const path = join(work, "tree");
  if (!existsSync(join(work, "ready"))) {
    print(`${project}: setting up`);
    await cloneShared(repo, path, tip);
    await setUp(path, repo, setup);
    writeFileSync(join(work, "ready"), "");
  }
  rmSync(join(path, ".git/index.lock"), { force: true });
  await moveTo(path, tip);
  const suite = options.testCommand ?? declaredSuite(path);
  const tree: Tree = { path, scratch: join(work, "scratch"), suite, limitMs: options.timeout * 1000 };
  mkdirSync(out, { recursive: true });
  const remember = openJournal(join(out, `${project}-${hash(`${repo} ${suite} ${setup}`).slice(0, 8)}.journal`));
  const deadline = Date.now() + (options.minutes ?? Infinity) * 60_000;
  const inTime = <T>(key: string, work: () => Promise<T>): Promise<T> =>
    remember(key, () => (Date.now() < deadline ? work() : Promise.reject(new OutOfTime())));
  const hints = (fix: Commit, keep = inTime): Promise<Hint[]> =>
    keep(`blame ${fix.id}`, async () => hintsOf(path, fix, await lineOf(path, fix.parent)));

  async function runOn(commit: string, fix: Commit, file: string, cases?: string[]): Promise<Ran> {
    await moveTo(path, commit);
    await git(path, "--literal-pathspecs", "checkout", fix.id, "--", ...fix.testFiles);
    const patch = cases ? "" : await git(path, "diff", "-U0", fix.parent, fix.id, "--", file);
    const only = cases ?? patch.match(/(?<=^\+\s*(async )?def )test\w+/gm) ?? [];
    const ran = await runFile(tree, file, only);
    // The time may have gone to a build whose cache was cold.
    return ran.kind === "timeout" ? runFile(tree, file, only) : ran;
  }

  const scenarios: Mined[] = [];
  const dropped: Partial<Record<Drop, number>> = {};
  function keep(kind: Mined["kind"], parent: string, diff: string, bug?: { fix: Commit; test: object }): string {
    const name = `${project}-${diff.slice(0, 8)}`;
    const scenario = {
      format: SCENARIO_FORMAT,
      purpose: bug ? "A commit whose bug a later commit fixed." : "A commit that no later fix points to.",
      tags: ["real", kind],
      holdout,
      toolchain: toolchainOf(suite, commits),
      fixture: { git: { repository: repo, parent, diff, tip, setup }, suite },
      bug: bug && { what: bug.fix.message.split("\n")[0] || "Not said", fixedCommit: bug.fix.id, test: bug.test },
      otherCatches: "unlabelled",
    };
    writeFileSync(join(out, `${name}.yaml`), stringify(scenario, { lineWidth: 0 }));
    scenarios.push({ name, kind, parent, diff, fix: bug?.fix.id ?? null });
    return `${kind} ${name}`;
  }

  /** What came of it, or nothing when that takes a search which has to wait. */
  async function examine(fix: Commit, goesFar: boolean): Promise<string | undefined> {
    const likeliest = (await hints(fix)).slice(0, goesFar ? undefined : 1);
    const search = { fix, hints: likeliest, line: await lineOf(path, fix.parent), reruns };
    let reason: Drop = "passes-before";
    for (const file of testsOf(fix).slice(0, MOST_TEST_FILES)) {
      const run = (commit: string, cases?: string[], round: number = 0): Promise<Ran> =>
        inTime(`run ${fix.id} ${file} ${commit} ${round}`, () => runOn(commit, fix, file, cases));
      const found = await trace({ ...search, run }, goesFar);
      if (!found) return undefined;
      if (typeof found === "string") reason = found === "passes-before" ? reason : found;
      else if (scenarios.some(({ diff }) => diff === found.diff)) reason = "same-commit";
      else return keep(found.kind, found.parent, found.diff, { fix, test: { path: file, cases: found.cases } });
    }
    dropped[reason] = (dropped[reason] ?? 0) + 1;
    return `dropped: ${DROPS[reason]}`;
  }

  const isChosen = ({ id }: Commit): boolean => options.fixes?.some((start) => id.startsWith(start)) ?? true;
  const commits = await commitsOf(path, tip, options);
  const fixes = commits
    .filter((each) => mayBeFix(each) && isChosen(each))
    .toSorted((a, b) => soundsLikeFix(b) - soundsLikeFix(a));
  const open = new Set(fixes);
  const promiseOf = async (fix: Commit): Promise<number> =>
    soundsLikeFix(fix) && soundsLikeFix(fix) + ((await hints(fix))[0]?.weight ?? 0);
  try {
    // The likeliest fixes get a look at their hinted commits first. The last round searches as far as it must.
    for (const least of [4, 3, 2, 0].filter((each) => each > 0 || !options.quick))
      for (const fix of open) {
        if (scenarios.length >= (options.max ?? Infinity) || soundsLikeFix(fix) + MOST_WEIGHT < least) continue;
        if (least > 0 && (await promiseOf(fix)) !== least) continue;
        const said = await examine(fix, least === 0);
        if (said) open.delete(fix);
        print(`${project} ${fixes.length - open.size}/${fixes.length} ${fix.id.slice(0, 8)} ${said ?? "put off"}`);
      }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
  }

  // In the order of their ids, which favours no date and no kind of change.
  const all = options.unlabelled > 0 ? await commitsOf(path, tip, { since: options.since }) : [];
  const most = scenarios.length + options.unlabelled;
  for (const commit of commits.toSorted((a, b) => a.id.localeCompare(b.id))) {
    if (scenarios.length === most) break;
    if (commit.sources.length === 0 || scenarios.some(({ diff, fix }) => [diff, fix].includes(commit.id))) continue;
    const later = all.slice(
      0,
      all.findIndex(({ id }) => id === commit.id),
    );
    let isPointedTo = false;
    for (const fix of later.filter((each) => soundsLikeFix(each) > 0 || mayBeFix(each)))
      if (!isPointedTo && fix.sources.some((file) => commit.sources.includes(file)))
        isPointedTo = (await hints(fix, remember)).some((hint) => hint.commit === commit.id);
    if (!isPointedTo) print(`${project} ${keep("unlabelled", commit.parent, commit.id)}`);
  }

  // A run that its time limit ended keeps its tree for the next.
  if (Date.now() < deadline) rmSync(work, { recursive: true, force: true });
  const lines = [
    ...scenarios.map(({ name, kind, fix }) => `${kind.padEnd(12)}${name}${fix ? `, fixed by ${fix.slice(0, 8)}` : ""}`),
    `${count(scenarios.length, "scenario")} in ${out}, from ${count(fixes.length, "commit")} with source and a test.`,
    ...Object.entries(dropped).map(([reason, times]) => `Dropped ${times}: ${DROPS[reason as Drop]}.`),
    ...(open.size > 0 ? [`Not decided within the limits: ${open.size}. Run it again to go on.`] : []),
  ];
  return { json: { scenarios, candidates: fixes.length, dropped, undecided: open.size }, text: lines.join("\n") };
}

async function tipOf(repo: string): Promise<string> {
  const isRoot = existsSync(join(repo, ".git")) || existsSync(join(repo, "HEAD"));
  const tip = isRoot && (await git(repo, "rev-parse", "--verify", "HEAD").catch(() => undefined));
  if (tip) return tip;
  throw badInput("no-repository", `${repo} is no git repository with commits.`, "Give the root of a local clone.");
}
