// Runs a seeded few of a sweep of costly tests, and skips the rest by name. A change to their folders runs them all.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

/** Someone who asks for tests by name wants them to run. */
export const FULL =
  process.env.JIT_REVIEW_FULL === "1" || process.execArgv.some((flag) => flag.startsWith("--test-name-pattern"));

const git = (...args) =>
  spawnSync("git", args, { cwd: new URL("../..", import.meta.url), encoding: "utf8" }).stdout ?? "";
const code = git("rev-parse", "HEAD:scripts");

/** The change is all since the default branch. On that branch itself, it is the last commit and what is uncommitted. */
function changedFiles() {
  const fork = git("merge-base", "HEAD", process.env.JIT_REVIEW_BASE || "origin/HEAD").trim();
  const base = fork && fork !== git("rev-parse", "HEAD").trim() ? fork : "HEAD^";
  return git("diff", "--name-only", base).split("\n");
}

const LANGUAGES = "scripts/languages/";
/** By test file, the folders that it is about. */
const FOLDERS = {
  "conformance-js": [`${LANGUAGES}javascript/runners/`],
  "conformance-stacks": ["ruby/", "php/", "c/"].map((name) => LANGUAGES + name),
  "evals-graders": ["evals/grade/"],
  "evals-replay": ["evals/scenarios/", "evals/agents/"],
  "go-cargo": [`${LANGUAGES}go/`, `${LANGUAGES}rust/`],
  independence: ["scripts/runs/"],
  installs: ["scripts/launch/", ".claude-plugin/"],
  interfaces: [`${LANGUAGES}javascript/api/`, "scripts/evidence/"],
  jvm: [`${LANGUAGES}java/`],
  leads: ["scripts/evidence/", "scripts/jobs/", "scripts/model/"],
  "node-trees": [`${LANGUAGES}javascript/dependencies/`, "scripts/trees/"],
  "own-tools": ["scripts/command/"],
  packages: ["scripts/trees/"],
  places: ["scripts/git/"],
  "probe-languages": ["templates/probes/"],
  "python-runners": [`${LANGUAGES}python/`],
  "python-trees": [`${LANGUAGES}python/dependencies/`, "scripts/trees/"],
  reach: ["scripts/evidence/", `${LANGUAGES}javascript/`, `${LANGUAGES}python/`, `${LANGUAGES}go/`],
  "red-causes": ["scripts/jobs/", "scripts/trees/"],
  replay: ["scripts/evidence/", `${LANGUAGES}javascript/assets/`, `${LANGUAGES}python/assets/`],
  "runners-js-previous": [`${LANGUAGES}javascript/runners/`],
  "runners-js-projects": [`${LANGUAGES}javascript/`, "scripts/formats/"],
  safety: ["scripts/base/", "scripts/worker/", "scripts/store/"],
  save: [
    "scripts/jobs/save/",
    `${LANGUAGES}syntax/`,
    ...["javascript", "python", "go"].map((name) => `${LANGUAGES}${name}/writer`),
  ],
  stacks: ["ruby/", "php/", "c/", "python/"].map((name) => LANGUAGES + name),
  validators: ["scripts/render/", "templates/", "action.yml", ".pre-commit-hooks.yaml", "SKILL.md"],
  waiting: ["scripts/steps/", "scripts/render/", "scripts/runs/", "scripts/worker/"],
};

/** A larger change touches nearly every suite, which takes over an hour. That is for `.ci/run --full`. */
const MAX_CHANGED = 150;

function isTouched() {
  const name = basename(process.argv[1] ?? "", ".check.ts");
  const own = [`tests/slow/${name}.check.ts`, ...(FOLDERS[name] ?? [])];
  const changed = changedFiles();
  return changed.length <= MAX_CHANGED && changed.some((path) => own.some((folder) => path.startsWith(folder)));
}

/** Each change to the product draws anew, so that every test gets its turn. A mended test is thus tried again. */
export const SEED = process.env.JIT_REVIEW_SEED || createHash("sha1").update(code).digest("hex").slice(0, 12);

/** A number that depends only on the seed and the name. */
export const seeded = (name) => createHash("sha1").update(`${SEED}\n${name}`).digest().readUInt32BE();

/**
 * Returns a stand-in for `test`. Of all the tests that it defines, `count` run; a fraction is the chance of one more. Tests with the same `group` option are
 * drawn together and count as one. Define them all with no `await` in between.
 */
export function sample(count) {
  const groups = new Set();
  const isWhole = FULL || isTouched();
  const isDrawn = (group) => {
    const place = [...groups].filter((other) => seeded(other) < seeded(group)).length;
    return place + seeded(`chance ${group}`) / 2 ** 32 < count;
  };
  return (title, ...rest) => {
    const body = rest.pop();
    const { group = title, ...options } = rest[0] ?? {};
    if (!options.skip) groups.add(group);
    test(title, options, async (t) => {
      // Lets the rest of the file define its tests first.
      await setImmediate();
      if (isWhole || isDrawn(group)) await body(t);
      else t.skip(`not drawn by seed ${SEED}; JIT_REVIEW_FULL=1 runs it`);
    });
  };
}
