// Puts a self-contained copy of the skill where an agent host looks. It then needs no network and no writable home.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { locate, realPath } from "../base/authority.ts";
import { copy, makeFolder, move, remove, writeFile } from "../base/files.ts";
import { HOME, shipped, tsxHome } from "../base/home.ts";
import { findCompiled, sourceDigest } from "../base/places.mjs";
import { readJson, readText } from "../base/read.ts";
import { badInput, noVerdict } from "../base/stop.ts";
import { shellLine } from "../base/text.ts";
import { openRepository } from "../git/repository.ts";
import { type HookInstall, installHook } from "./hook/settings.ts";
import type { Output } from "./step.ts";

/** Each host's skills folder: in a project, and below the home folder. */
const HOSTS: Record<string, [project: string, global: string]> = {
  claude: [".claude/skills", ".claude/skills"],
  codex: [".agents/skills", ".agents/skills"],
  agents: [".agents/skills", ".agents/skills"],
  cursor: [".cursor/skills", ".cursor/skills"],
  copilot: [".github/skills", ".copilot/skills"],
  gemini: [".gemini/skills", ".gemini/skills"],
  opencode: [".opencode/skills", ".config/opencode/skills"],
};

const CONTENTS = [
  "SKILL.md",
  "README.md",
  "LICENSE",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "references",
  "scripts",
  "templates",
];

export async function install(options: HookInstall & { hook?: boolean }): Promise<Output> {
  if (options.hook) return installHook(options);
  if (options.remove) throw badInput("usage", "--remove goes with --hook.", "To remove the skill, delete its folder.");
  const folder = join(await skillsFolder(options.host, Boolean(options.global)), "jit-review");
  if (realPath(folder) === HOME)
    throw badInput(
      "already-there",
      `This copy is the one at ${folder}.`,
      "Run install from a copy that lies elsewhere.",
    );
  const isTaken = lstatSync(folder, { throwIfNoEntry: false });
  if (
    isTaken &&
    (!/^name: jit-review$/m.test(readText(join(folder, "SKILL.md")) ?? "") || existsSync(join(folder, ".git")))
  ) {
    throw badInput(
      "folder-taken",
      `${folder} exists, and is a clone or no copy of this skill.`,
      "Nothing was changed. Move it away, then install again.",
    );
  }
  const compiled = findCompiled();
  if (!compiled)
    throw noVerdict(
      "not-compiled",
      "There is no compiled copy of the scripts to install.",
      `Run npm ci in ${HOME}, then install again.`,
    );

  const draft = `${folder}.draft`;
  for (const path of [folder, draft]) locate("install", path);
  remove(draft);
  try {
    makeFolder(draft);
    for (const name of CONTENTS) if (existsSync(shipped(name))) copy(shipped(name), join(draft, name));
    copy(dirname(compiled), join(draft, ".compiled", sourceDigest()));
    copyPackage("tsx", tsxHome(), join(draft, ".compiled", "node_modules"));
    // If the project commits this folder, a checkout of it is a bare copy, which compiles itself on first use.
    writeFile(join(draft, ".gitignore"), "/.compiled/\n");
    remove(folder);
    move(draft, folder);
  } finally {
    remove(draft);
  }
  const doctor = shellLine(["node", join(folder, "scripts", "jit.mjs"), "doctor"]);
  return {
    json: { installed: folder, host: options.host },
    text: `Installed ${folder}\nNext: ask your agent to "JIT-review my staged changes", or check the project with ${doctor}`,
  };
}

async function skillsFolder(host: string, global: boolean): Promise<string> {
  const [project, home] = (Object.hasOwn(HOSTS, host) && HOSTS[host]) || [];
  if (!project || !home)
    throw badInput(
      "unknown-host",
      `There is no host called ${host}.`,
      `Give --host one of: ${Object.keys(HOSTS).join(", ")}.`,
    );
  if (global && host === "claude" && process.env.CLAUDE_CONFIG_DIR)
    return join(process.env.CLAUDE_CONFIG_DIR, "skills");
  if (global) return join(homedir(), home);
  const root = await openRepository(process.cwd()).then(
    (repository) => repository.root,
    () => process.cwd(),
  );
  return join(root, project);
}

/** Copies a package, and those that it needs on this platform. */
function copyPackage(name: string, from: string, modules: string): void {
  const places = createRequire(join(from, "package.json")).resolve.paths(name) ?? [];
  const found = places.map((place) => join(place, name)).find((path) => existsSync(path));
  if (!found || existsSync(join(modules, name))) return;
  const source = realpathSync(found);
  copy(source, join(modules, name));
  const manifest = readJson<Record<string, object>>(join(source, "package.json"));
  for (const needed of Object.keys({ ...manifest?.dependencies, ...manifest?.optionalDependencies }))
    copyPackage(needed, source, modules);
}
