// JavaScript and TypeScript.

import { basename, join } from "node:path";
import { readJson, readText } from "../../base/read.ts";
import { atTop, usualTestPath } from "../conventions.ts";
import type { Language } from "../language.ts";
import { api } from "./api/index.ts";
import { builds } from "./builds.ts";
import { commandLine } from "./command-line.ts";
import { commands } from "./commands.ts";
import { dependencies } from "./dependencies/index.ts";
import { meter } from "./lines.ts";
import { harmless, links } from "./links.ts";
import { probe } from "./probe.ts";
import { replay } from "./replay.ts";
import { ava } from "./runners/ava.ts";
import { bun } from "./runners/bun.ts";
import { deno } from "./runners/deno.ts";
import { jest } from "./runners/jest.ts";
import { mocha } from "./runners/mocha.ts";
import { nodeTest } from "./runners/node.ts";
import { nodeTap } from "./runners/node-tap.ts";
import { tape } from "./runners/tape.ts";
import { uvu } from "./runners/uvu.ts";
import { vitest } from "./runners/vitest.ts";
import { suggest } from "./suggest.ts";
import { syntax } from "./syntax.ts";
import { writer } from "./writer.ts";

function namesOf(tree: string, path: string): (string | undefined)[] {
  const name = basename(path);
  if (name === "package.json") return [readJson<{ name?: string }>(join(tree, path))?.name];
  if (!/^[jt]sconfig.*\.json$/.test(name)) return [];
  return [...(readText(join(tree, path)) ?? "").matchAll(/"([^"*]+?)(?:\/\*)"\s*:\s*\[/g)].map((alias) => alias[1]);
}

const SOURCE = /\.[cm]?[jt]sx?$/;

export const javascript: Language = {
  name: "javascript",
  source: SOURCE,
  runners: [nodeTest, vitest, jest, mocha, tape, nodeTap, ava, uvu, deno, bun],
  files: {
    manifests: /(^|\/)(package\.json|pnpm-workspace\.yaml|deno\.jsonc?)$/,
    lockfiles: /(^|\/)(bun\.lockb|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/,
    generated: /\.min\.(js|css)$|\.(js|css|ts)\.map$/,
    settings: /(^|\/)[jt]sconfig[^/]*\.json$|\.d\.[cm]?ts$/,
  },
  testPath: (stem, source, neighbour) => usualTestPath(stem, SOURCE.test(source) ? source : "any.js", neighbour),
  // A syntax error would fail the build, whichever copy of the file the tests import.
  testTitle: /(?<=^\s*(?:test|it|describe)\()(["']).*?\1/gm,
  canary: (text, mark) => atTop(text, `;(() => { throw new Error("${mark}"); })();`),
  litter:
    /(^|\/)(node_modules\/\.(vite[^/]*|tmp|cache\/(ava|@babel|nyc|jiti))|\.tap|(node|v8)-compile-cache[^/]*|tsx-\d+|jest_\w+|yarn--[^/]*|xfs-\w+)(\/|$)/,
  imports: {
    notFound:
      /(?:Cannot find (?:module|package)|Failed to resolve import|Could not resolve(?! (?:dependencies|all) )|Could not find (?:npm )?package|Failed to load url):? ['"]?([^'"\s]+)/,
    namesOf,
  },
  commands,
  dependencies,
  builds,
  links,
  commandLine,
  harmless,
  embeddedIn: /\.(vue|svelte|astro)$/,
  suggest,
  syntax,
  api,
  probe,
  meter,
  writer,
  replay,
};
