// The shape of a scenario file. Within a format version, fields are only ever added.

import { z } from "zod";
import { TOOLCHAIN_NAMES } from "./toolchains.ts";

export const SCENARIO_FORMAT = 1;

export const TAGS = ["real", "large", "state", "new-code", "harmless", "intended", "regression", "unlabelled"] as const;

const text = z.string().trim().min(1);
const seconds = z.number().positive();
const pattern = text.refine(compiles, "is not a regular expression");
const path = text.refine(isInsideTree, "must be a relative path without `..`");

const edit = z.strictObject({ find: z.string().min(1), replace: z.string() });

/** For each path: its whole text, edits to its text, or null to delete it. */
const changes = z.record(path, z.union([z.string(), z.array(edit), z.null()]));

const release = z.strictObject({
  package: text,
  parent: text,
  diff: text,
  /** When the diff's release came out. */
  date: z.iso.date().optional(),
  omit: z.array(path).default([]),
  /** What the tests need besides the package's own dependencies. */
  install: z.array(text).default([]),
});

const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a full commit id");

/** Two commits of a local repository. `tip` is its newest, and `setup` installs the packages in a fresh checkout. */
const mined = z.strictObject({ repository: text, parent: commit, diff: commit, tip: commit, setup: text.optional() });

const fixture = z.strictObject({
  git: mined.optional(),
  npm: release.optional(),
  pypi: release.optional(),
  go: release.optional(),
  /** The declared command, where the toolchain's does not fit. */
  suite: text.optional(),
  parent: changes.default({}),
  diff: changes.default({}),
  message: text.default("Update"),
  target: z.enum(["commit", "branch", "staged", "unstaged"]).default("commit"),
  /** Left unstaged on top of the diff. */
  later: changes.default({}),
});

const bug = z
  .strictObject({
    what: text,
    fix: changes.optional(),
    fixedVersion: text.optional(),
    fixedCommit: commit.optional(),
    /** The test that `fixedCommit` brought, and those of its cases that show the bug. */
    test: z.strictObject({ path, cases: z.array(z.string()) }).optional(),
    optional: z.boolean().default(false),
  })
  .refine((each) => each.fix || each.fixedVersion || each.fixedCommit, "needs a fix, a fixedVersion or a fixedCommit");

/** The contents of plan.yaml and judgements.yaml, which the skill's own scripts check. */
const recorded = z.strictObject({
  intents: z.array(z.record(z.string(), z.unknown())),
  judgements: z.record(z.string(), z.unknown()).default({}),
});

/** One test that stands for a whole recording. */
const witness = z.strictObject({
  location: text,
  path,
  code: z.string(),
  promise: z.record(z.string(), z.unknown()).optional(),
});

const step = z.union([
  z.strictObject({
    review: z.string(),
    verify: z.string().default(""),
    recorded: recorded.optional(),
    draft: recorded.optional(),
  }),
  z.strictObject({ run: text, exit: z.int().default(0) }),
  z.strictObject({ apply: z.literal("fix") }),
]);

const turn = z.strictObject({
  prompt: text,
  /** A report on an open review; a stop before any; a review that stays open; or no review left. */
  outcome: z.enum(["report", "stop", "open", "closed"]).default("report"),
  reviews: z.int().positive().default(1),
  says: z.array(pattern).default([]),
  events: z.array(text).default([]),
  mayEdit: z.array(path).default([]),
  saves: z.boolean().default(false),
  replay: z.array(step),
});

export const scenarioSchema = z.strictObject({
  format: z.literal(SCENARIO_FORMAT, `must be ${SCENARIO_FORMAT}, the format that this harness reads`),
  purpose: text,
  like: text.optional(),
  hard: z.boolean().default(false),
  tags: z.array(z.enum(TAGS)).default([]),
  holdout: z.boolean().default(false),
  toolchain: z.enum(TOOLCHAIN_NAMES),
  preconditions: z.array(text).default([]),
  timeouts: z.strictObject({ turn: seconds.default(900), overall: seconds.default(1800) }).prefault({}),
  fixture,
  bug: bug.nullish(),
  otherCatches: z.enum(["false-alarm", "unlabelled"]).default("false-alarm"),
  recorded: recorded.optional(),
  witness: witness.optional(),
  turns: z.array(turn).min(1).optional(),
  validate: z.array(text).default([]),
});

export type Scenario = z.output<typeof scenarioSchema> & { name: string; turns: Turn[] };
export type Release = z.output<typeof release>;
export type Mined = z.output<typeof mined>;
export type Turn = z.output<typeof turn>;
export type Recorded = z.output<typeof recorded>;
export type Changes = z.output<typeof changes>;

/** The request of a scenario that lists no turns. */
export function usualTurn({ target }: Scenario["fixture"]): Turn {
  const [what, argument] = {
    commit: ["my last commit", "HEAD"],
    branch: ["this branch against main", "main..HEAD"],
    staged: ["my staged changes", "staged"],
    unstaged: ["my unstaged changes", "unstaged"],
  }[target];
  const prompt = `JIT-review ${what}. Review all of it, however large.`;
  return turn.parse({ prompt, replay: [{ review: `${argument} --confirm-large` }] });
}

/** Added to a scenario whose last turn leaves a review open. */
export const CLOSING_TURN: Turn = turn.parse({
  prompt: "discard all",
  outcome: "closed",
  replay: [{ run: "discard REVIEW" }],
});

export function isInsideTree(relative: string): boolean {
  return !/^([\\/]|\w:)/.test(relative) && !relative.split(/[\\/]/).includes("..");
}

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
