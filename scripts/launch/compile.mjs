// Makes the TypeScript runnable: as one compiled copy with its libraries inside, or as it is through tsx.

import { cpSync, existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOME, LaunchError, sourceDigest, writableCache } from "../base/places.mjs";
import { draftOf } from "./publish.mjs";

/** Bundled CommonJS libraries still call `require` for Node's own modules. */
const REQUIRE = 'import{createRequire as __jitRequire}from"node:module";const require=__jitRequire(import.meta.url);';

const requireFrom = (installed) => createRequire(join(installed, "package.json"));

/** Compiles into `parent`, and returns the entry file. */
export async function compile(installed, parent) {
  const folder = join(parent, sourceDigest());
  const draft = draftOf(folder);
  try {
    await requireFrom(installed)("esbuild").build({
      absWorkingDir: HOME,
      entryPoints: ["scripts/cli.ts"],
      outdir: draft.path,
      outExtension: { ".js": ".mjs" },
      bundle: true,
      splitting: true,
      minifyWhitespace: true,
      minifySyntax: true,
      format: "esm",
      platform: "node",
      target: "node20",
      // The CommonJS build of jsonc-parser hides its `require` calls from a bundler.
      mainFields: ["module", "main"],
      tsconfig: join(HOME, "tsconfig.json"),
      banner: { js: REQUIRE },
      plugins: [resolveFrom(installed)],
      logLevel: "silent",
    });
    draft.commit();
    return join(folder, "cli.mjs");
  } finally {
    draft.drop();
  }
}

/** A bare copy lies inside the user's project, whose own `zod` or `yaml` would otherwise be found first. */
function resolveFrom(installed) {
  return {
    name: "resolve-from-installed",
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer, pluginData }) => {
        if (pluginData || kind === "entry-point" || !importer.startsWith(join(HOME, "scripts"))) return undefined;
        return build.resolve(path, { kind, resolveDir: installed, pluginData: true });
      });
    },
  };
}

/** Returns nothing when there is nowhere to write or it does not compile; tsx then runs the source, and says why. */
export async function compileIntoCache(installed) {
  const cache = writableCache();
  return cache && compile(installed, join(cache, "compiled")).catch(() => undefined);
}

/** Registers tsx with the skill's own tsconfig, and returns the source's entry file. */
export async function sourceThroughTsx(installed) {
  let root = HOME;
  if (installed !== HOME) {
    root = join(installed, "source", sourceDigest());
    if (!existsSync(root)) {
      const draft = draftOf(root);
      for (const name of ["scripts", "package.json", "tsconfig.json"]) {
        cpSync(join(HOME, name), join(draft.path, name), { recursive: true });
      }
      draft.commit();
      draft.drop();
    }
  }
  process.env.TSX_TSCONFIG_PATH = join(root, "tsconfig.json");
  try {
    await import(pathToFileURL(requireFrom(installed).resolve("tsx")).href);
  } catch (error) {
    throw new LaunchError("tsx-missing", `tsx did not load: ${error.message}`, `Run npm ci in ${HOME}.`);
  }
  return join(root, "scripts", "cli.ts");
}
