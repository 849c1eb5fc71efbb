// What a Python distribution offers: its commands and entry points, and its names by griffe.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, pathsIn } from "../../base/disk.ts";
import { onPath } from "../../base/environment.ts";
import { copy, makeFolder, writeFile } from "../../base/files.ts";
import { shipped } from "../../base/home.ts";
import { readJson, readText } from "../../base/read.ts";
import { tomlAt, valueAt } from "../../formats/toml.ts";
import { type Api, type Break, lost } from "../api.ts";
import { sourcesOf } from "./dependencies/projects.ts";
import { isEnvironment } from "./dependencies/virtual-environments.ts";

const TOOL = "griffe (uv tool install griffe, or pipx install griffe)";
const NOT_SHIPPED = /^(_|\.|(tests?|testing|docs?|examples?|scripts|tools|benchmarks?)$)/;

function nameOf(folder: string): string | undefined {
  const project = tomlAt(join(folder, "pyproject.toml"));
  const setup = ["setup.cfg", "setup.py"].map((file) => readText(join(folder, file))).join("\n");
  const name = valueAt(project, "project", "name") ?? valueAt(project, "tool", "poetry", "name");
  return typeof name === "string" ? name : /\bname *= *["']?([\w.-]+)/.exec(setup)?.[1];
}

function entriesIn(folder: string): string[] {
  const at = (...keys: string[]): object => tomlAt(join(folder, "pyproject.toml"), ...keys) ?? {};
  const commands = { ...at("project", "scripts"), ...at("project", "gui-scripts"), ...at("tool", "poetry", "scripts") };
  const groups = { ...at("project", "entry-points"), ...at("tool", "poetry", "plugins") };
  return [
    ...Object.keys(commands).map((name) => `the command ${name}`),
    ...Object.entries(groups).flatMap(([group, names]) =>
      Object.keys(names ?? {}).map((name) => `the ${group} entry point ${name}`),
    ),
  ];
}

export const api: Api = {
  manifests: ["pyproject.toml", "setup.cfg", "setup.py"],
  isPublished: (folder) =>
    nameOf(folder) !== undefined &&
    !/Private ::|^package(-mode)? *= *false/m.test(readText(join(folder, "pyproject.toml")) ?? ""),
  mayBePublic: (declaration, { path }) =>
    /^(from|import) /.test(declaration)
      ? basename(path).startsWith("__init__.")
      : /^(@.*? )?((async )?def|class) [^_]|^(__all__|[A-Za-z]\w*) ?[+:=]|^(if|try)\b/.test(declaration),

  async describe(_, folder, into) {
    writeFile(join(into, "entries.json"), JSON.stringify(entriesIn(folder)));
    makeFolder(join(into, "code"));
    const { roots, renamed } = sourcesOf(folder, ["."]);
    const module = nameOf(folder)?.toLowerCase().replace(/[-.]/g, "_");
    const found = roots
      .flatMap(pathsIn)
      .filter((path) => [module, `${module}.py`].includes(basename(path)) || existsSync(join(path, "__init__.py")))
      .filter((path) => !NOT_SHIPPED.test(basename(path)) && !Object.values(renamed).includes(path));
    const packages = { ...Object.fromEntries(found.map((path) => [basename(path), path])), ...renamed };
    for (const [name, path] of Object.entries(packages))
      if (existsSync(path)) copy(path, join(into, "code", name), (each) => /\.pyi?$/.test(each) || isFolder(each));
    return {};
  },

  async compare(context, folder, before, after) {
    const [old = [], now = []] = [before, after].map((each) => readJson<string[]>(join(each, "entries.json")));
    const breaks = lost(old, now);
    // griffe's own command compares only commits, so its library is used, by the interpreter that it is installed for.
    const environments = [folder, context.tree].flatMap(pathsIn).filter(isEnvironment);
    const griffe =
      environments.map((each) => join(each, "bin/griffe")).find(existsSync) ?? onPath("griffe", context.env);
    const python = griffe && ["python", "python.exe"].map((name) => join(dirname(griffe), name)).find(existsSync);
    const [script, out] = [shipped("scripts/languages/python/assets/jit_review_api.py"), join(after, "breaks.json")];
    const exit = await context.exec({
      argv: [python || "python3", script, join(before, "code"), join(after, "code"), out],
      cwd: after,
      role: "support",
    });
    if (exit.code === 0) return { breaks: [...breaks, ...(readJson<Break[]>(out) ?? [])] };
    const isMissing = exit.code === 127 || exit.output.includes("No module named 'griffe'");
    return isMissing ? { breaks, missing: TOOL } : { breaks, failed: exit };
  },
};
