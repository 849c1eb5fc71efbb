// Resolves imports to the files of the project's packages. The files of one package see each other.

import { filesNamed, folderOf, type Harmless, indexBy, joined, type Links } from "../links.ts";

const IMPORTS = /^import\s*(?:\([^)]*\)|.*)/gm;
const IMPORT = /(?:([\w.]+) +)?"([^"]+)"/g;

export const links: Links = (project) => {
  const modules = filesNamed(project, /^go\.mod$/).map(({ folder, text }) => ({
    folder,
    name: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? "",
  }));
  const packages = indexBy(project.paths, (path) => (/(?<!_test)\.go$/.test(path) ? [folderOf(path)] : []));
  const resolve = (imported: string): string[] =>
    modules
      .filter(({ name }) => `${imported}/`.startsWith(`${name}/`))
      .flatMap(({ folder, name }) => packages.get(joined(folder, `.${imported.slice(name.length)}`)) ?? []);

  return (path, code) => [
    { statement: "", files: packages.get(folderOf(path)) ?? [], opens: true },
    ...(code.match(IMPORTS) ?? []).flatMap((block) =>
      [...block.replace(/^import/, "").matchAll(IMPORT)].map(([entry, alias, imported = ""]) => {
        const files = resolve(imported);
        const declared = /^package (\w+)/m.exec(project.texts.get(files[0] ?? "") ?? "")?.[1];
        return {
          statement: `import ${entry}`,
          files,
          outside: files.length > 0 ? [] : [imported],
          alias: alias ?? declared,
          opens: alias === ".",
        };
      }),
    ),
  ];
};

export const harmless: Harmless = {
  modules:
    /^(bufio|bytes|cmp|container|context|embed|encoding|errors|fmt|hash|html|io|iter|maps|math|net\/url|path|reflect|regexp|slices|sort|strconv|strings|sync|text|time|unicode)(?!\/ioutil)(\/|$)/,
  inTests: /^(testing|github\.com\/stretchr\/testify|github\.com\/google\/go-cmp)(\/|$)/,
  files: /\/\/go:linkname/,
  effects: /\/\/go:linkname/,
};
