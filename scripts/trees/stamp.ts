// A cheap fingerprint of all that a test run takes from outside the tracked files.

import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { realPath } from "../base/authority.ts";
import type { Env } from "../base/command.ts";
import { ancestorsOf, pathsIn, targetAt } from "../base/disk.ts";
import { onPath } from "../base/environment.ts";
import { CACHE, packagesIn } from "../languages/javascript/dependencies/installed-packages.ts";
import { managedEnvironment, sitePackagesOf } from "../languages/python/dependencies/virtual-environments.ts";
import { survey } from "./survey.ts";

const PROGRAMS = "node npm pnpm yarn bun deno python python3 pytest uv poetry go cargo rustc java mvn gradle make";
const SETTINGS =
  /^(NODE_(ENV|OPTIONS|PATH)|PYTHON.*|PYTEST_.*|PYENV_VERSION|VIRTUAL_ENV|CONDA_PREFIX|GO[A-Z]+|CGO_.*|RUST.*|JAVA_.*|(MAVEN|GRADLE)_(OPTS|ARGS)|CI|TZ|LANG|LC_ALL)$/;

/** Changes when the installed dependencies, the carried ignored files or the toolchains do. */
export function dependencyStamp(repo: string, ignored: string[], env: Env): string {
  const found = survey(repo, ignored);
  const inRepo = (paths: string[]): string[] => paths.map((path) => join(repo, path));
  const modules = [...inRepo(found.modules), ...[repo, ...ancestorsOf(repo)].map((each) => join(each, "node_modules"))];
  const programs = PROGRAMS.split(" ").flatMap((name) => onPath(name, env) ?? []);
  const home = env.HOME ?? homedir();
  const pythons = [
    ...inRepo([...found.environments, ".venv"]),
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX, managedEnvironment(repo, env)].filter((path) => path !== undefined),
    ...programs.filter((path) => basename(path).startsWith("python")).map((path) => dirname(dirname(path))),
    ...pathsIn(join(env.PYENV_ROOT ?? join(home, ".pyenv"), "versions")),
    join(home, ".local"),
  ];
  const watched = [
    ...[...new Set(modules)].flatMap(marksOfModules),
    ...inRepo(found.inputs.map(({ path }) => path)),
    ...inRepo(found.vendored).flatMap(pathsIn),
    ...programs,
    ...pathsIn(join(env.RUSTUP_HOME ?? join(home, ".rustup"), "toolchains")).map((path) => join(path, "bin/rustc")),
  ];
  const hash = createHash("sha256");
  for (const path of watched.sort()) {
    const stats = targetAt(path);
    hash.update(`${path}\0${stats?.size}\0${stats?.ctimeMs}\0`);
  }
  // An installed distribution has its version in the name of its `.dist-info` folder.
  const distributions = pythons.flatMap(sitePackagesOf).flatMap(pathsIn);
  const settings = Object.entries(env).filter(([name]) => SETTINGS.test(name));
  hash.update(JSON.stringify([distributions.filter((path) => basename(path) !== "__pycache__"), settings.sort()]));
  return hash.digest("hex");
}

/** The installer's own records, and each package's manifest. A link to the project's code has none. */
function marksOfModules(folder: string): string[] {
  const records = pathsIn(folder).filter((path) => basename(path)[0] === "." && !CACHE.test(basename(path)));
  const packages = packagesIn(folder).filter(({ path, isLink }) => !isLink || realPath(path).includes("node_modules"));
  return [...records, ...packages.map(({ path }) => join(path, "package.json"))];
}
