// Tells from a path what part a file plays in a project.

const TEST =
  /(^|\/)(tests?|__tests__|specs?)\/|[._-](test|spec)\.\w+$|\.(test|spec|check)s?\.\w+$|_tests\.\w+$|(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$|(Tests?|IT)\.(java|kt)$/;
const LOCKFILE =
  /(^|\/)([^/]*\.lock|bun\.lockb|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(work\.)?sum|[^/]*\.lockfile|packages\.lock\.json)$/;
const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt|Pipfile|go\.(mod|work)|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|Gemfile|composer\.json)$/;
const GENERATED = /\.min\.(js|css)$|\.(js|css|ts)\.map$|\.snap$|\.pb\.go$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$/;
const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|CHANGELOG|CHANGES|AUTHORS|NOTICE|README)(\.txt)?$/i;
const TOOL_CONFIG =
  /(^|\/)(\.[^/]+|conftest\.py|(?<!(^|\/)src\/.*)[^/]*\.config\.\w+|[jt]sconfig[^/]*\.json|tox\.ini|pytest\.ini|(GNU)?[Mm]akefile|justfile)$|(^|\/)\.(github|ci|husky)\/|\.d\.[cm]?ts$/;

export const isTestFile = (path: string): boolean => TEST.test(path);
export const isLockfile = (path: string): boolean => LOCKFILE.test(path);
export const isManifest = (path: string): boolean => MANIFEST.test(path);
export const isProse = (path: string): boolean => PROSE.test(path);
export const looksGenerated = (path: string): boolean => LOCKFILE.test(path) || GENERATED.test(path);

/** Whether this file is code or data, as opposed to what a runner or a package manager reads for itself. */
export function isSourceFile(path: string): boolean {
  return ![LOCKFILE, MANIFEST, PROSE, TOOL_CONFIG].some((role) => role.test(path));
}

/** Whether the product itself may load this file, as code or as data. */
export function isProductFile(path: string): boolean {
  return isSourceFile(path) && !isTestFile(path);
}
