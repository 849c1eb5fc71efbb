// Tells from a path what part a file plays in a project.

import { posix } from "node:path";
import type { ChangedFile } from "../model/change.ts";
import { isProse } from "../model/file-kinds.ts";
import { NAMED_AS_TEST } from "./conventions.ts";
import type { Language } from "./language.ts";
import { languageOf, partsOf } from "./list.ts";

type Role = keyof Language["files"];

const IN_ANY_LANGUAGE: Language["files"] = {
  tests:
    /(^|\/)(tests?|__tests__|specs?)\/|[._-](test|spec)\.\w+$|\.(test|spec|check)s?\.\w+$|_tests\.\w+$|(^|\/)(test[_-][^/]*|tests?\.\w+)$/,
  lockfiles: /[./](lock|lockfile|lock\.json)$/,
  generated: /\.snap$|[._]generated\.\w+$/,
  settings: /(^|\/)(\.[^/]+|(?<!(^|\/)src\/.*)[^/]*\.config\.\w+|(GNU)?[Mm]akefile|justfile)$/,
};

const CI =
  /(^|\/)(\.(github|gitlab|gitea|circleci|buildkite|ci|husky)\/|(Jenkinsfile|(\.gitlab-ci|\.travis|appveyor|(azure|bitbucket)-pipelines)[^/]*\.ya?ml)$)/;
/** Outside a test folder, a file such as `compose.test.yml` only sets tests up. */
const SETS_UP = /^(?!(.*\/)?(tests?|__tests__|specs?)\/).*\.(ya?ml|toml|ini|cfg|json|txt)$/;
const DOCS_AND_TOOLS = /^(docs?|documentation|\.[^/]+)\/|\.mdx$/;

const PATTERNS = [IN_ANY_LANGUAGE, ...partsOf("files")];

const plays = (path: string, ...roles: Role[]): boolean =>
  PATTERNS.some((patterns) => roles.some((role) => patterns[role]?.test(path)));

export const isCiFile = (path: string): boolean => CI.test(path);
export const isTestFile = (path: string): boolean => plays(path, "tests") && !isCiFile(path) && !SETS_UP.test(path);
export const looksGenerated = (path: string): boolean => plays(path, "lockfiles", "generated");

/** Whether this file is code or data, as opposed to what a runner or a package manager reads for itself. */
export function isSourceFile(path: string): boolean {
  return !isProse(path) && !isCiFile(path) && !plays(path, "lockfiles", "manifests", "settings");
}

/** Whether the product itself may load this file, as code or as data. */
export function isProductFile(path: string): boolean {
  return isSourceFile(path) && !plays(path, "tests");
}

/** Whether a changed file is source that somebody wrote, and so has to be read in a review. */
export function countsAsSource({ path, generated, binary }: ChangedFile): boolean {
  return isProductFile(path) && !generated && !binary && !DOCS_AND_TOOLS.test(path);
}

/** Input of tests, even where it is written in the project's language. */
export const isTestData = (path: string): boolean => /(^|\/)(testdata|__fixtures__)\//.test(path);

const NOT_COLLECTED = /(^|\/)(_*fixtures?_*|__mocks__|__snapshots__|testdata|node_modules|vendor)\/|\.d\.ts$/;
const SUPPORT = /(^|\/)(_[^/]*\.|((test[_-]?)?(helpers?|utils?)|support|mocks?|common|setup|conftest|mod)[/.])/;

/** Whether a file holds tests, as opposed to their helpers and data. */
export function holdsTests(path: string): boolean {
  if (!isTestFile(path) || NOT_COLLECTED.test(path)) return false;
  if (languageOf(path)?.collected?.test(path) === false) return false;
  return NAMED_AS_TEST.test(posix.basename(path)) || !SUPPORT.test(path);
}
