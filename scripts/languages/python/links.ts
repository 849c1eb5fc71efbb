// Resolves imports to the project's modules, from whichever folder they are importable.

import { folderOf, foldersAbove, type Harmless, indexBy, joined, type Link, type Links } from "../links.ts";

const IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;

export const links: Links = ({ paths }) => {
  const moduleOf = (path: string): string => path.replace(/(\/__init__)?\.py$/, "");
  const modules = [...paths].filter((path) => path.endsWith(".py"));
  const byPlace = indexBy(modules, (path) => [moduleOf(path)]);
  const byName = indexBy(modules, (path) =>
    foldersAbove(moduleOf(path))
      .filter((root) => !root || !paths.has(`${root}/__init__.py`))
      .map((root) => moduleOf(path).slice(root ? root.length + 1 : 0)),
  );

  const resolve = (importer: string, dots: number, dotted: string): string[] => {
    const name = dotted.replace(/^\./, "").replaceAll(".", "/");
    if (dots > 0) return byPlace.get(joined(folderOf(importer), "../".repeat(dots - 1), name)) ?? [];
    const beside = foldersAbove(importer).map((root) => joined(root, name));
    const all = byName.get(name) ?? [];
    const near = all.filter((path) => beside.includes(moduleOf(path)));
    // A lone script elsewhere may be named like a module of the standard library.
    return near.length > 0
      ? near
      : all.filter((path) => name.includes("/") || /__init__\.py$|(^|\/)(src|lib)\/\w+\.py$/.test(path));
  };

  const written = (path: string, code: string): Link[] =>
    [...code.matchAll(IMPORT)].map(([statement, dots = "", from, list = ""]) => {
      const names = list
        .replace(/#.*/g, "")
        .split(",")
        .flatMap((entry) => /[\w.*]+/.exec(entry)?.[0] ?? []);
      const files = names.flatMap((name) => {
        const module = resolve(path, dots.length, `${from ?? ""}.${name}`);
        return module.length > 0 || from === undefined ? module : resolve(path, dots.length, from);
      });
      const opens = names.includes("*");
      const outside =
        from === undefined
          ? names.filter((name) => resolve(path, 0, name).length === 0)
          : files.length > 0
            ? []
            : [from];
      return { statement: statement.trim(), files: [...new Set(files)], outside, opens, passesOn: opens };
    });

  /** pytest loads each conftest.py above a test, and tests often reach the code only through its fixtures. */
  const fixturesOf = (path: string): string[] =>
    /(^|\/)test_[^/]*$|_test\.py$/.test(path)
      ? foldersAbove(path)
          .map((folder) => joined(folder, "conftest.py"))
          .filter((each) => paths.has(each))
      : [];

  return (path, code) => [...written(path, code), { statement: "", files: fixturesOf(path) }];
};

export const harmless: Harmless = {
  modules:
    /^(__future__|abc|base64|bisect|calendar|collections|contextlib|copy|csv|dataclasses|datetime|decimal|enum|fractions|functools|hashlib|heapq|html|itertools|json|math|numbers|operator|random|re|statistics|string|struct|textwrap|time|types|typing|unicodedata|urllib\.parse|uuid|warnings|zoneinfo)(\.|$)/,
  inTests: /^(pytest|unittest|jit_probe|io|pathlib|sys|tempfile)(\.|$)/,
  files: /\bopen\(/,
  effects: /\b__import__\b/,
};
