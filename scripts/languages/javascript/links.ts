// Resolves imports to the project's source files: relative ones, workspace packages and path aliases.

import type { TsConfigJson } from "get-tsconfig";
import { parse as parseJsonc } from "jsonc-parser";
import { parseJson } from "../../base/read.ts";
import { filesNamed, folderOf, foldersAbove, type Harmless, indexBy, joined, type Links } from "../links.ts";
import type { Manifest } from "./scripts/packages.ts";

const IMPORT =
  /\b(?:(?:import|export)\b[^;'"`()=]{0,2000}?\bfrom|(?:(?:const|let|var|import)\b[^=;()]{0,1000}= *(?:await )?)?\b(?:require|import) *\(?)\s*['"]([^'"\n]+)['"]\)?/g;
const ALIAS = /^(?:import|const|let|var)\s+(?:\*\s*as\s+)?([\w$]+)/;
const ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"];
/** A build's output is not in git, so it stands for the source that it is usually made from. */
const OUTPUT = /(^|\/)(?:dist|lib|build|out)(?:\/(?:esm?|cjs|src))?(?=\/|$)(?!.*\/(?:dist|lib|build|out)\/)/;

export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** The targets for a name in a table whose keys may hold one `*`, as `exports` and `paths` are. */
function lookUp(table: unknown, name: string): string[] {
  return Object.entries(table ?? {}).flatMap(([key, targets]) => {
    const [before = "", after] = key.split("*");
    if (after === undefined) return key === name ? stringsIn(targets) : [];
    if (!name.startsWith(before) || !name.endsWith(after)) return [];
    return stringsIn(targets).map((each) =>
      each.replace("*", () => name.slice(before.length, name.length - after.length)),
    );
  });
}

export const links: Links = (project) => {
  const manifests = new Map(
    filesNamed(project, /^package\.json$/).map(({ folder, text }) => [folder, parseJson<Manifest>(text) ?? {}]),
  );
  const packages = indexBy(manifests.keys(), (folder) => stringsIn(manifests.get(folder)?.name));
  const configs = indexBy(
    filesNamed(project, /^[jt]sconfig.*\.json$/).map(({ folder, text }) => ({
      folder,
      options: (parseJsonc(text) as TsConfigJson | undefined)?.compilerOptions,
    })),
    ({ folder }) => [folder],
  );

  const fileAt = (path: string): string | undefined => {
    for (const place of new Set([path, path.replace(OUTPUT, "$1src")])) {
      for (const stem of new Set([place, place.replace(/\.[cm]?jsx?$/, ""), joined(place, "index")])) {
        const ending = ENDINGS.find((each) => project.paths.has(stem + each));
        if (ending !== undefined) return stem + ending;
      }
    }
    return undefined;
  };

  const inPackage = (folder: string, subpath: string): string[] => {
    const { exports, source, module, main } = manifests.get(folder) ?? {};
    const exported = lookUp(exports, `.${subpath}`);
    const entries = subpath || exported.length > 0 ? exported : stringsIn([exports, source, module, main]);
    const code = entries.filter((entry) => !/\.d\.[cm]?ts$/.test(entry));
    return [...code, `.${subpath}`, `src${subpath}`].map((entry) => joined(folder, entry));
  };

  const placesOf = (name: string, importer: string): string[] => {
    if (name.startsWith(".")) {
      const path = joined(folderOf(importer), name);
      return manifests.has(path) ? inPackage(path, "") : [path];
    }
    const aliased = foldersAbove(importer).flatMap((folder) => [
      ...lookUp(manifests.get(folder)?.imports, name).map((target) => joined(folder, target)),
      ...(configs.get(folder) ?? []).flatMap(({ options: { baseUrl = "", paths } = {} }) =>
        [...lookUp(paths, name), ...(baseUrl ? [name] : [])].map((target) => joined(folder, `${baseUrl}`, target)),
      ),
      ...(manifests.has(folder) && /^[@~]\//.test(name) ? inPackage(folder, name.slice(1)) : []),
    ]);
    const [, own = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(name) ?? [];
    return [...aliased, ...(packages.get(own) ?? []).flatMap((folder) => inPackage(folder, subpath))];
  };

  const resolved = new Map<string, string[]>();
  const resolve = (name: string, importer: string): string[] => {
    const key = `${folderOf(importer)}\0${name}`;
    const files =
      resolved.get(key) ??
      placesOf(name, importer)
        .flatMap((place) => fileAt(place) ?? [])
        .slice(0, 1);
    resolved.set(key, files);
    return files;
  };

  return (path, code) =>
    [...code.matchAll(IMPORT)].map(({ 0: statement, 1: name = "", index }) => ({
      statement,
      files: resolve(name, path),
      outside: resolve(name, path).length > 0 ? [] : [name],
      alias: ALIAS.exec(statement)?.[1],
      passesOn:
        /^export\s*\*/.test(statement) ||
        /(exports *=|\.\.\.|Star\() *$/.test(code.slice(Math.max(0, index - 12), index)),
    }));
};

export const harmless: Harmless = {
  modules:
    /^(node:)?(assert|buffer|crypto|events|path|punycode|querystring|stream|string_decoder|timers|url|util|zlib)(\/|$)/,
  inTests:
    /^(node:)?(test|fs|os)(\/|$)|^(vitest|@jest\/globals|chai|mocha|ava|tape|tap|uvu|bun:test)(\/|$)|\/jit-probe\.cjs$/,
  files: /\b(Deno|Bun)\./,
  effects:
    /\b(fetch|WebSocket|XMLHttpRequest|createRequire|getBuiltinModule|process\.(kill|binding|dlopen))\b|\b(require|import)\((?!\s*["'][^"']*["']\s*\))/,
};
