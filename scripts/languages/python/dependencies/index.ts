// What Python projects keep outside git: environments and caches.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix } from "node:path";
import type { Env } from "../../../base/command.ts";
import { pathsIn } from "../../../base/disk.ts";
import { onPath } from "../../../base/environment.ts";
import { names } from "../../../command/arguments.ts";
import type { DependencyRules, IgnoredRole } from "../../lending.ts";
import { staying } from "../../relocation.ts";
import { installer } from "./installer.ts";
import { findEnvironments, lendEnvironments } from "./lend.ts";
import { isEnvironment, managedEnvironment, sitePackagesOf } from "./virtual-environments.ts";

const CACHE_FOLDER =
  /^(__pycache__|\.((pytest|mypy|ruff)_cache|hypothesis|tox|nox|eggs|pixi|ipynb_checkpoints)|htmlcov)$/;
const CACHE_FILE = /\.py[co]$|^\.coverage(\..*)?$/;

function roleOf(repo: string, path: string, isFolder: boolean): IgnoredRole | undefined {
  const [full, name] = [join(repo, path), posix.basename(path)];
  if (!isFolder) return CACHE_FILE.test(name) ? "unrelated" : undefined;
  if (isEnvironment(full)) return "installed";
  if (CACHE_FOLDER.test(name)) return "unrelated";
  // Elsewhere a folder of this name is a report.
  return name === "coverage" && existsSync(join(full, "__init__.py")) ? "input" : undefined;
}

/** The records of every distribution that one of the user's interpreters may see. */
function marks(repo: string, installed: string[], env: Env): string[] {
  const home = env.HOME ?? homedir();
  const prefixes = [
    ...[...installed, ".venv"].map((path) => join(repo, path)),
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX, managedEnvironment(repo, env)].filter((path) => path !== undefined),
    ...["python", "python3"].flatMap((name) => onPath(name, env) ?? []).map((path) => dirname(dirname(path))),
    ...pathsIn(join(env.PYENV_ROOT ?? join(home, ".pyenv"), "versions")),
    join(home, ".local"),
  ];
  return prefixes
    .flatMap(sitePackagesOf)
    .flatMap(pathsIn)
    .filter((path) => /\.(\w+-info|pth|egg.*|py)$/.test(path));
}

export const dependencies: DependencyRules = {
  roleOf,
  neighbours: { "pyproject.toml": /\bpath\s*=\s*["'](\.\.[^"']*)/g },
  moves(newTree, installed) {
    const environments = findEnvironments(newTree, installed);
    return [...environments, ...staying(environments.flatMap(([from]) => sitePackagesOf(from)))];
  },
  lend: lendEnvironments,
  installer,
  namedBy: /venv|python|["'`](pytest|uv|poetry)["'` ]|[.]py["'` ]/,
  programs: names("python python3 pytest uv poetry"),
  variables: /^(PYTHON.*|PYTEST_.*|PYENV_VERSION|VIRTUAL_ENV|CONDA_PREFIX)$/,
  marks,
};
