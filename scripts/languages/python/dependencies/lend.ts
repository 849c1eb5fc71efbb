// Makes Python in a tree import that tree's code, and keeps installers away from the user's environments.

import { delimiter, isAbsolute, join, relative } from "node:path";
import { isInside, realPath } from "../../../base/authority.ts";
import { entryAt } from "../../../base/disk.ts";
import { copy, remove, writeFile } from "../../../base/files.ts";
import { shipped } from "../../../base/home.ts";
import type { Lending, NewTree } from "../../lending.ts";
import type { EnvChanges, Moves } from "../../relocation.ts";
import { pythonProjects, sourcesOf } from "./projects.ts";
import { isEnvironment, managedEnvironment, SCRIPTS, sitePackagesOf, standIn } from "./virtual-environments.ts";

const USUAL_NAMES = [".venv", "venv", "env"];

export function lendEnvironments(newTree: Lending): EnvChanges {
  const { tree, store, tracked, env, ownInstall, lends, moves: treeMoves, moved } = newTree;
  const environments = findEnvironments(newTree, newTree.installed);
  if (environments.length === 0 && !hasPython(tracked)) return {};
  for (const folder of env.CONDA_PREFIX ? sitePackagesOf(env.CONDA_PREFIX) : []) newTree.packages.borrow(folder);
  const hook = join(store, "python-hook");
  // An environment may hold checkouts of its own, which are installed from where they are.
  writeHook(newTree, hook, [...treeMoves, ...environments.map(([from]): Moves[0] => [from, from])]);
  for (const [from, to] of environments) {
    // An environment that git does not ignore may have been checked out, with the user's paths in its scripts.
    if (entryAt(to)) remove(to);
    standIn({
      from,
      to,
      moves: treeMoves,
      hook,
      gets: lends ? "all" : ownInstall ? "pip" : "none",
      copier: newTree.packages,
    });
  }

  const current = (name: string): string | undefined => moved[name] ?? env[name];
  const hasProjectEnvironment = environments.some(
    ([, to]) => isInside(tree, to) || to === moved.UV_PROJECT_ENVIRONMENT,
  );
  const changes: EnvChanges = {
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONPATH: [hook, current("PYTHONPATH")].filter(Boolean).join(delimiter),
    PYTHONPYCACHEPREFIX: null,
    PIP_REQUIRE_VIRTUALENV: "1",
    UV_SYSTEM_PYTHON: null,
    UV_NO_SYNC: hasProjectEnvironment && lends ? "1" : (env.UV_NO_SYNC ?? null),
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    PIPENV_VENV_IN_PROJECT: "1",
  };
  if (isAbsolute(env.UV_PROJECT_ENVIRONMENT ?? "") && !moved.UV_PROJECT_ENVIRONMENT) {
    // It is no virtual environment, as in an image that installs into the system's Python.
    Object.assign(changes, lends ? { UV_NO_SYNC: "1" } : { UV_PROJECT_ENVIRONMENT: null });
  }
  if (lends) return changes;
  if (!ownInstall && environments.length === 1) changes.UV_PROJECT_ENVIRONMENT = environments[0]?.[1] ?? null;
  return {
    ...changes,
    PATH: [env.VIRTUAL_ENV ? "" : join(tree, ".venv", SCRIPTS), current("PATH")].filter(Boolean).join(delimiter),
    CONDA_PREFIX: null,
    POETRY_VIRTUALENVS_CREATE: "true",
    UV_VENV_CLEAR: "1",
    // Through a hard link, a write would reach uv's cache, and with it every environment of the user's.
    UV_LINK_MODE: "copy",
  };
}

/** Each of the user's environments, with the place of its stand-in. */
export function findEnvironments({ repo, tree, store, tracked, env }: NewTree, ignored: string[]): Moves {
  const projects = pythonProjects(tracked);
  const places = new Map<string, string>();
  const add = (from: string | undefined, to: string): void => {
    if (from && isEnvironment(from) && from !== repo && ![...places.values()].includes(to)) places.set(from, to);
  };
  const usual = projects.flatMap((project) => USUAL_NAMES.map((name) => join(project, name)));
  for (const path of [...ignored, ...usual]) add(join(repo, path), join(tree, path));
  for (const project of projects) add(managedEnvironment(join(repo, project), env), join(tree, project, ".venv"));
  for (const name of hasPython(tracked) ? ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"] : []) {
    const from = env[name];
    if (!from || !isAbsolute(from) || [...places.keys()].some((known) => realPath(known) === realPath(from))) continue;
    add(from, isInside(repo, from) ? join(tree, relative(repo, from)) : join(store, name.toLowerCase()));
  }
  return [...places];
}

function hasPython(tracked: string[]): boolean {
  return tracked.some((path) => path.endsWith(".py"));
}

function writeHook({ tree, tracked }: NewTree, hook: string, moves: Moves): void {
  const { roots, renamed } = sourcesOf(tree, pythonProjects(tracked));
  const settings = [moves.toSorted(([a], [b]) => b.length - a.length), roots, renamed];
  const call = `jit_review_tree.enter(${settings.map((each) => JSON.stringify(each)).join(", ")})`;
  copy(shipped("scripts/languages/python/assets/jit_review_tree.py"), join(hook, "jit_review_tree.py"));
  writeFile(join(hook, "sitecustomize.py"), `# coding: utf-8\nimport jit_review_tree\n${call}\n`);
}
