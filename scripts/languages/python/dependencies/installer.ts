// Reads what a Python project depends on, and installs that where uv has locked it.

import { join } from "node:path";
import { entriesOf } from "../../../base/disk.ts";
import { quote } from "../../../base/text.ts";
import { fieldsNamed, parseToml, tomlAt, valueAt } from "../../../formats/toml.ts";
import type { Installer } from "../../lending.ts";
import { findEnvironments } from "./lend.ts";
import { isEnvironment, sitePackagesOf } from "./virtual-environments.ts";

const plain = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

/** A lockfile's packages, without the project's own. */
function lockedIn(text: string): { name: string; version: string; source?: object }[] {
  const packages = (valueAt(parseToml(text), "package") ?? []) as ReturnType<typeof lockedIn>;
  return packages
    .filter(({ source }) => !valueAt(source, "editable") && !valueAt(source, "virtual"))
    .map(({ name, version, source }) => ({ name, version, source }));
}

/** In `setup.py` and `setup.cfg`: a setting with all that is indented further, a list held in a variable, or a section. */
const REQUIRES =
  /^([ \t]*)\w*(?:requi|dep(?:s|end)|extras)\w*(?<!(?:python|setup)_requires) *=.*(?:\n\1[ \t].*)*|\b(?:install_requires|extras_require|tests_require) *= *(?:\[.*\]|\{.*\})|^\[options\.extras_require\](?:\n(?!\[).*)*/gim;

function dependenciesIn(name: string, text: string): unknown {
  if (name === "pyproject.toml") {
    const { project, tool, ...rest } = parseToml(text) ?? {};
    const managers = ["uv", "poetry", "pdm", "hatch", "pixi"].map((each) => valueAt(tool, each));
    return fieldsNamed([project, rest, managers], /dependenc|^sources$/);
  }
  if (name === "Pipfile") return fieldsNamed(parseToml(text), /packages$/);
  if (name.endsWith(".lock") && name !== "Pipfile.lock") return lockedIn(text);
  if (/\.ya?ml$/.test(name)) return /^dependencies:.*/ms.exec(text)?.[0];
  const lines = name.startsWith("setup.") ? (text.match(REQUIRES) ?? []).join("\n") : text;
  return lines
    .split("\n")
    .flatMap((line) => line.replace(/(^|\s)#.*/, "").trim() || [])
    .sort();
}

/** Nothing that runs changes with the bound of a package that meets it, or that the environment does without. */
function withoutMetBounds(file: string, text: string, installed: Set<string>): string {
  // Conda also installs what no list of Python packages shows, such as the interpreter.
  if (/\.ya?ml$/.test(file)) return text;
  const isBelow = (pin: string, name: string, bound: string): boolean => {
    const [own, version = ""] = pin.split("@");
    return own === plain(name) && (/[^\d.]/.test(version) || version.localeCompare(bound, "en", { numeric: true }) < 0);
  };
  return text.replace(/\b([\w.-]+)(\[[\w, -]*\])? *>= *([\d.]+)(?=["',;\s]|$)/g, (all, name, extras = "", bound) =>
    [...installed].some((pin) => isBelow(pin, name, bound)) ? all : name + extras,
  );
}

/** Syncs the extras and groups that the user has at least half of. */
function sync(lockfile: string, installed: Set<string>): string {
  const names = new Set([...installed].map((pin) => pin.split("@")[0]));
  const flags = (flag: string, ...keys: string[]): string[] =>
    Object.entries<unknown[]>({ ...(tomlAt(join(lockfile, "../pyproject.toml"), ...keys) as object) }).flatMap(
      ([name, wanted]) => {
        const had = wanted.filter((each) => names.has(plain(/^[\w.-]*/.exec(String(each))?.[0] ?? "")));
        return had.length * 2 >= wanted.length ? `${flag} ${quote(name)}` : [];
      },
    );
  const chosen = [...flags("--extra", "project", "optional-dependencies"), ...flags("--group", "dependency-groups")];
  const members = tomlAt(join(lockfile, "../pyproject.toml"), "tool", "uv", "workspace") ? ["--all-packages"] : [];
  return ["uv sync --locked", ...chosen, ...members].join(" ");
}

export const installer: Installer = {
  files:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|[\w-]*(requirements|constraints)[^/]*(\/[^/]+)?\.(txt|in)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|environment\.ya?ml)$/,
  lockfiles: /^uv\.lock$/,
  dependenciesIn,
  withoutMetBounds,
  pinnedIn: (_, text) => lockedIn(text).map(({ name, version }) => `${plain(name)}@${version}`),
  // An environment may be anywhere.
  isInstalledIn: (folder) => isEnvironment(join(folder, ".venv")) || undefined,
  installed: (newTree, installed) =>
    findEnvironments(newTree, installed)
      .flatMap(([from]) => sitePackagesOf(from).flatMap(entriesOf))
      .map(({ name }) => /^(.+?)-(.+)\.dist-info$/.exec(name))
      .flatMap((match) => (match ? `${plain(match[1] ?? "")}@${match[2]}` : [])),
  command: sync,
};
