// Finds the user's Python environments, and makes stand-ins with copies of their packages.

import { createHash } from "node:crypto";
import { existsSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, relative, sep } from "node:path";
import { realPath } from "../../../base/authority.ts";
import type { Env } from "../../../base/command.ts";
import { entriesOf, entryAt, isFolder, pathsIn } from "../../../base/disk.ts";
import { copy, link, writeFile } from "../../../base/files.ts";
import { readText } from "../../../base/read.ts";
import { tomlAt } from "../../../formats/toml.ts";
import type { PackageCopier } from "../../lending.ts";
import { copyMoved, type Moves, movePath } from "../../relocation.ts";

export const SCRIPTS: string = process.platform === "win32" ? "Scripts" : "bin";

const OUR_PATH_FILE = "jit_review.pth";

const isConda = (folder: string): boolean => existsSync(join(folder, "conda-meta"));

export function isEnvironment(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg")) || isConda(folder);
}

export function sitePackagesOf(prefix: string): string[] {
  const versions = pathsIn(join(prefix, "lib")).filter(
    (path) => /^(python|pypy)\d/.test(basename(path)) && entryAt(path)?.isDirectory(),
  );
  return [...versions, join(prefix, "Lib")].map((folder) => join(folder, "site-packages")).filter(isFolder);
}

/** The environment that Poetry or Pipenv keeps for a project elsewhere. Both find it by the project's path. */
export function managedEnvironment(project: string, env: Env): string | undefined {
  const home = env.HOME ?? homedir();
  if (existsSync(join(project, "Pipfile"))) {
    const folder = env.WORKON_HOME ?? join(env.XDG_DATA_HOME ?? join(home, ".local/share"), "virtualenvs");
    return pathsIn(folder).find((path) => isEnvironment(path) && readText(join(path, ".project"))?.trim() === project);
  }
  const folder = poetryFolder(project, env, home);
  const key = process.platform === "win32" ? project.toLowerCase() : project;
  const mark = `-${createHash("sha256").update(key).digest("base64url").slice(0, 8)}-py`;
  const found = pathsIn(folder).filter((path) => basename(path).includes(mark) && isEnvironment(path));
  const isChosen = (path: string): boolean => {
    const [name = "", minor] = basename(path).split(/-py(?=[\d.]+$)/);
    return tomlAt(join(folder, "envs.toml"), name, "minor") === minor;
  };
  return found.find(isChosen) ?? found.at(-1);
}

function poetryFolder(project: string, env: Env, home: string): string {
  const [cacheHome, configHome] =
    process.platform === "darwin"
      ? [join(home, "Library/Caches"), join(home, "Library/Application Support")]
      : [env.XDG_CACHE_HOME ?? join(home, ".cache"), env.XDG_CONFIG_HOME ?? env.APPDATA ?? join(home, ".config")];
  const files = [
    join(project, "poetry.toml"),
    join(env.POETRY_CONFIG_DIR ?? join(configHome, "pypoetry"), "config.toml"),
  ];
  const setting = (...keys: string[]): string | undefined =>
    files.map((file) => tomlAt(file, ...keys)).find((value) => typeof value === "string");
  const usual = env.LOCALAPPDATA ? join(env.LOCALAPPDATA, "pypoetry/Cache") : join(cacheHome, "pypoetry");
  const cache = env.POETRY_CACHE_DIR ?? setting("cache-dir") ?? usual;
  const path = env.POETRY_VIRTUALENVS_PATH ?? setting("virtualenvs", "path") ?? join(cache, "virtualenvs");
  return path.replace("{cache-dir}", cache).replace(/^~/, home);
}

export interface StandIn {
  from: string;
  to: string;
  moves: Moves;
  /** The folder of the start-up hook that points imports at the tree. */
  hook: string;
  /** Which packages it gets. `--setup` may need pip to install the rest. */
  gets: "all" | "pip" | "none";
  copier: PackageCopier;
}

export function standIn({ from, to, moves, hook, gets, copier }: StandIn): void {
  const [real, empty] = [realPath(from), gets !== "all"];
  copier.borrow(real);
  const scriptMoves: Moves = [[from, to], [real, to], ...moves];
  if (!isConda(real)) copy(join(real, "pyvenv.cfg"), join(to, "pyvenv.cfg"));
  else if (empty) return;
  // A conda environment has its own Python and libraries.
  for (const packages of isConda(real) ? sitePackagesOf(real) : []) {
    const names = relative(real, packages).split(sep);
    for (let depth = 1; depth < names.length; depth++)
      copier.copy(join(real, ...names.slice(0, depth)), join(to, ...names.slice(0, depth)), names[depth]);
  }
  for (const entry of entriesOf(join(real, SCRIPTS))) {
    const [source, destination] = [join(real, SCRIPTS, entry.name), join(to, SCRIPTS, entry.name)];
    if (empty && !/^(python|pypy|pip|activate)/i.test(entry.name)) continue;
    if (entry.isSymbolicLink()) link(movePath([[real, to]], readlinkSync(source)), destination);
    else if (entry.isFile()) copyMoved(scriptMoves, source, destination, portableShebang);
  }
  if (entryAt(join(real, "lib64"))?.isSymbolicLink()) link("lib", join(to, "lib64"));
  for (const data of empty ? [] : ["share", "etc", "ssl", "conda-meta"]) {
    if (entryAt(join(real, data))?.isDirectory()) copier.copy(join(real, data), join(to, data));
  }
  for (const packages of sitePackagesOf(real)) {
    const own = join(to, relative(real, packages));
    for (const name of entriesOf(packages).map((entry) => entry.name)) {
      const isWanted = empty ? gets === "pip" && /^pip(-.*\.dist-info)?$/.test(name) : name !== OUR_PATH_FILE;
      if (isWanted) copier.copy(join(packages, name), join(own, name));
    }
    writeFile(join(own, OUR_PATH_FILE), `import sys; sys.path.insert(0, ${pythonString(hook)})\n`);
  }
}

/** A `.pth` file is read in the locale's encoding, so only ASCII is safe in it. */
function pythonString(text: string): string {
  const escaped = (character: string): string => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(text).replace(/[^ -~]/gu, escaped);
}

const MAX_SHEBANG = 127;

/** The kernel takes no interpreter path that is long or has a space. This is the form that pip writes for those. */
function portableShebang(script: string): string {
  return script.replace(/^#!(\/.*\/(?:python|pypy)[\d.]*)\n/, (line, python: string) =>
    line.length > MAX_SHEBANG || python.includes(" ") ? `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n` : line,
  );
}
