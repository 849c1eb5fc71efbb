// What an npm package offers: its commands, its entry points, their exports and the types of those.

import { join, posix, relative } from "node:path";
import { writeFile } from "../../../base/files.ts";
import { readJson } from "../../../base/read.ts";
import { type Api, lost } from "../../api.ts";
import { stringsIn } from "../links.ts";
import { type Manifest, manifestIn } from "../scripts/packages.ts";
import { type Exports, exportsOf, fileAt } from "./exports.ts";
import { compareTypes, compilerFor, declare, type Kept } from "./types.ts";

interface Entry extends Exports {
  /** The file that has its types, from the tree's root. */
  typed?: string;
}

interface Surface {
  /** By the name that a user imports, or as `the command NAME`. Null where its file is not in the tree. */
  entries: Record<string, Entry | null>;
  targets: Record<string, string[]>;
}

const UNREAD: Entry = { names: [], isOpen: true };
const OUTPUT = /^(?:(?:dist|lib|build|out|esm?|cjs|mjs|commonjs|types|src)\/)+/;

/** A build's output is not in git, so the source that it is usually made from stands for it. */
function sourceOf(folder: string, target: string): string | undefined {
  const path = posix.normalize(target);
  const places = [path.replace(OUTPUT, "src/"), path.replace(OUTPUT, "source/"), path, path.replace(OUTPUT, "")];
  return places.map((place) => fileAt(join(folder, place))).find(Boolean);
}

function targetsOf({ name = "", exports, main, module, types, typings, bin = {} }: Manifest): [string, string[]][] {
  const hasPaths = Object.keys(exports ?? {}).some((key) => key.startsWith(".")) && typeof exports === "object";
  const paths = hasPaths ? (exports as object) : { ".": exports ?? [module, main ?? "index.js"] };
  const commands = typeof bin === "string" ? { [posix.basename(name)]: bin } : bin;
  return [
    ...Object.entries(paths).map(([path, to]): [string, string[]] => [
      posix.join(name, path),
      stringsIn(to && [to, path === "." && [types, typings]]),
    ]),
    ...Object.entries(commands).map(([command, to]): [string, string[]] => [`the command ${command}`, [to]]),
  ].filter(([, targets]) => targets?.length) as [string, string[]][];
}

export const api: Api = {
  manifests: ["package.json"],
  isPublished(folder) {
    const { name, private: isPrivate, exports, main, module, types, bin } = manifestIn(folder);
    return Boolean(name && !isPrivate && (exports ?? main ?? module ?? types ?? bin));
  },
  mayBePublic(declaration, { code }) {
    const name = /^(?:async )?(?:function\*?|class|const|let|var) ([\w$]+)/.exec(declaration)?.[1];
    if (!name) return /^(export|declare|interface|type|enum|abstract|module\.exports|#!)/.test(declaration);
    return code.match(/^export\s*(\{[^}]*\}|(default|=) .*)/gm)?.some((list) => list.includes(name)) ?? false;
  },

  async describe(context, folder, into) {
    const entries: Surface["entries"] = {};
    const typed = new Set<string>();
    const targets = Object.fromEntries(targetsOf(manifestIn(folder)));
    for (const [name, files] of Object.entries(targets)) {
      const sources = files.flatMap((target) => sourceOf(folder, target) ?? []);
      const modules = name.startsWith("the command ") ? [] : sources.filter((path) => /\.[cm]?[jt]sx?$/.test(path));
      const beside = modules.flatMap((path) => fileAt(path.replace(/\.([cm]?)js$/, ".d.$1ts")) ?? []);
      const types = [...modules, ...beside].find((path) => /\.[cm]?tsx?$/.test(path));
      const read = await Promise.all([...new Set([...modules, types ?? []].flat())].map((path) => exportsOf(path)));
      const names = [...new Set(read.flatMap((each) => each.names))];
      const entry = {
        names,
        isOpen: read.some(({ isOpen }) => isOpen),
        typed: types && relative(context.tree, types).replaceAll("\\", "/"),
      };
      entries[name] = read.length > 0 ? entry : sources.length > 0 ? UNREAD : null;
      if (types) typed.add(types);
    }
    writeFile(join(into, "surface.json"), JSON.stringify({ entries, targets }));
    if (typed.size === 0) return {};
    if (!compilerFor(context, folder)) return { missing: "TypeScript (among the project's own dependencies)" };
    return { failed: await declare(context, folder, [...typed], join(into, "types")) };
  },

  async compare(context, folder, before, after) {
    const [was, is] = [before, after].map((each) => readJson(join(each, "surface.json"))) as [Surface, Surface];
    const [old, now] = [was.entries, is.entries];
    const prefixes = Object.keys(now).flatMap((name) => (name.includes("*") ? name.split("*", 1) : []));
    // A new target without a source may be an output that cannot be traced.
    const isGone = (name: string): boolean =>
      name in now
        ? Boolean(old[name]) && !now[name] && String(is.targets[name]) === String(was.targets[name])
        : !prefixes.some((prefix) => name.startsWith(prefix));
    const breaks = lost(Object.keys(old).filter(isGone), []);
    const kept: Kept[] = [];
    for (const [entry, offered] of Object.entries(old)) {
      const current = now[entry];
      if (!offered || !current) continue;
      for (const name of offered.names) {
        const label = `${entry}'s ${name}`;
        if (!current.names.includes(name)) breaks.push(...lost(current.isOpen ? [] : [label], []));
        else if (offered.typed && current.typed)
          kept.push({ label, name, before: offered.typed, after: current.typed });
      }
    }
    const types = await compareTypes(context, folder, kept, join(before, "types"), join(after, "types"));
    return { ...types, breaks: [...breaks, ...types.breaks] };
  },
};
