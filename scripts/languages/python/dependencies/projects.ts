// Finds the Python projects in a tree, and the folders that their packages are imported from.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isFolder } from "../../../base/disk.ts";
import { readText } from "../../../base/read.ts";
import { tomlAt, valueAt } from "../../../formats/toml.ts";

const MANIFEST = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg|Pipfile)$/;
const SAMPLE = /(^|\/)(tests?|testdata|fixtures?|examples?|samples?|docs?|templates?|vendor|third_party)\//;

export interface Sources {
  /** Folders that hold top-level packages. */
  roots: string[];
  /** Packages whose folder has another name, as setuptools' `package-dir` allows. */
  renamed: Record<string, string>;
}

/** The root, and every folder with a manifest, from the root. */
export function pythonProjects(tracked: string[]): string[] {
  return [...new Set([".", ...tracked.filter((path) => MANIFEST.test(path)).map(posix.dirname)])];
}

export function sourcesOf(tree: string, projects: string[]): Sources {
  const sources: Sources = { roots: [], renamed: {} };
  for (const folder of projects.filter((path) => !SAMPLE.test(`${path}/`)).map((path) => join(tree, path))) {
    const tool = tomlAt(join(folder, "pyproject.toml"), "tool");
    const { "": root, ...renamed } = packageFolders(folder, tool);
    for (const [name, path] of Object.entries(renamed)) sources.renamed[name] = join(folder, path);
    const poetry = [valueAt(tool, "poetry", "packages")].flat().map((each) => valueAt(each, "from"));
    const hatch = [valueAt(tool, "hatch", "build", "targets", "wheel", "packages")].flat();
    const declared = [
      root,
      valueAt(tool, "setuptools", "packages", "find", "where"),
      valueAt(tool, "uv", "build-backend", "module-root"),
      valueAt(tool, "pdm", "build", "package-dir"),
      valueAt(tool, "maturin", "python-source"),
      poetry,
      hatch.map((path) => typeof path === "string" && posix.dirname(path)),
    ].flatMap((value) => [value].flat().filter((path) => typeof path === "string"));
    const usual = isFolder(join(folder, "src")) && !existsSync(join(folder, "src/__init__.py")) ? ["src", "."] : ["."];
    sources.roots.push(...(declared.length > 0 ? declared : usual).map((path) => join(folder, path)));
  }
  return sources;
}

/** setuptools' `package-dir`, from whichever of its three files has it. The empty name stands for all packages. */
function packageFolders(folder: string, tool: unknown): Record<string, string> {
  const config = /^package_dir *=(.*(?:\n[ \t]+.*)*)/m.exec(readText(join(folder, "setup.cfg")) ?? "")?.[1] ?? "";
  const script = /package_dir\s*=\s*\{([^}]*)\}/.exec(readText(join(folder, "setup.py")) ?? "")?.[1] ?? "";
  const pairs = [
    ...config.matchAll(/^[ \t]*([\w.]*) *= *(\S+)/gm),
    ...script.matchAll(/["']([\w.]*)["']\s*:\s*["']([^"']*)["']/g),
  ].map(([, name, path]) => [name, path]);
  const table = Object.entries(valueAt(tool, "setuptools", "package-dir") ?? {});
  return Object.fromEntries([...pairs, ...table].filter(([, path]) => typeof path === "string"));
}
