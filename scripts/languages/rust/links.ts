// Resolves `use`, `mod` and paths in code to the module files of the project's crates.

import { filesNamed, folderOf, foldersAbove, joined, type Links } from "../links.ts";

const PATH = /\b(pub(?:\([^)]*\))? )?(?:use\s+(?:::)?(\w[^;]{0,2000});|mod (\w+);)|\b(\w+(?:::\w+)+)/g;

export const links: Links = (project) => {
  const crates = new Map(
    filesNamed(project, /^Cargo\.toml$/).flatMap(({ folder, text }) =>
      [...text.matchAll(/^\[(?:package|lib)\][^[]*?^name\s*=\s*"([^"]+)"/gm)].map(([, name = ""]) => [
        name.replaceAll("-", "_"),
        joined(folder, "src"),
      ]),
    ),
  );
  const roots = new Set(crates.values());
  const fileOf = (module: string): string[] =>
    [".rs", "/mod.rs", "/lib.rs"].map((ending) => module + ending).filter((path) => project.paths.has(path));

  return (path, code) => {
    const own = path.replace(/(\/(mod|lib|main))?\.rs$/, "");
    const starts = new Map([
      ...crates,
      ["crate", foldersAbove(path).find((folder) => roots.has(folder)) ?? folderOf(path)],
      ["super", folderOf(own)],
      ["self", own],
    ]);
    return [...code.matchAll(PATH)].flatMap(([statement, isPublic, used, declared, inline]) => {
      const [first = "", ...rest] = (used ?? declared ?? inline ?? "").match(/\w+/g) ?? [];
      const modules = [starts.get(first) ?? joined(own, first)];
      for (const word of rest)
        modules.push(...modules.map((each) => `${each}/${word}`).filter((each) => fileOf(each)[0]));
      // A module on the way to another is not what the path is for.
      const files = modules.filter((each) => !modules.some((other) => folderOf(other) === each)).flatMap(fileOf);
      const opens = statement.includes("*");
      return inline && !files[0] ? [] : { statement, files, opens, passesOn: opens && Boolean(isPublic) };
    });
  };
};
