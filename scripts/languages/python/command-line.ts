// How shell cases start a project's console scripts, with the interpreter that its tests get.

import { delimiter, dirname, isAbsolute, join } from "node:path";
import { quote } from "../../base/text.ts";
import { tomlAt } from "../../formats/toml.ts";
import { inTree } from "../conventions.ts";
import type { CommandLine } from "../language.ts";
import { foldersAbove } from "../links.ts";
import { probe } from "./probe.ts";

export const commandLine: CommandLine = {
  script: {
    mark: /^if __name__ == .__main__/m,
    start(path, _, paths) {
      // A package's module may import its neighbours, which works only when it is started by its name.
      const top = foldersAbove(path).findLast((folder) => paths.has(`${folder}/__init__.py`));
      const module = top && path.slice(top.lastIndexOf("/") + 1).replace(/(\/__main__)?\.py$/, "");
      return `python3 ${module ? `-m ${quote(module.replaceAll("/", "."))}` : inTree(path)}`;
    },
  },
  programs(root, folder) {
    const tables = [["project"], ["tool", "poetry"]].map((keys) =>
      tomlAt(join(root, folder, "pyproject.toml"), ...keys, "scripts"),
    );
    return tables
      .flatMap((table) => Object.entries(table ?? {}))
      .flatMap(([name, entry]) => {
        const [, module, attribute] = /^([\w.]+) *: *([\w.]+)/.exec(String(entry)) ?? [];
        const code = `import sys, importlib; sys.path.pop(0); sys.argv[0] = "${name}"; sys.exit(importlib.import_module("${module}").${attribute}())`;
        return module ? { name, start: `"$JIT_PYTHON" -c ${quote(code)}`, shown: `${module}:${attribute}` } : [];
      });
  },
  env(context, source, home) {
    const { env, argv } = probe(source);
    const [python = ""] = argv?.(context) ?? [];
    const own = { ...context.env, ...env?.(context, context.tree) };
    // A case runs in a folder of its own, so the project's is not on the path by itself.
    const importPath = [own.PYTHONPATH, join(context.tree, source.cwd)].filter(Boolean).join(delimiter);
    return {
      ...own,
      JIT_PYTHON: python,
      PYTHONPATH: importPath,
      PYTHONUSERBASE: own.PYTHONUSERBASE ?? join(home, ".local"),
      PATH: [...(isAbsolute(python) ? [dirname(python)] : []), own.PATH].join(delimiter),
    };
  },
};
