// Published releases: fetched by each registry's ordinary client, and given the dependencies that their tests need.

import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import picomatch from "picomatch";
import { shipped } from "../scripts/base/home.ts";
import { readJson } from "../scripts/base/read.ts";
import { type Files, readTree, writeTree } from "./files.ts";
import { outputOf } from "./process.ts";
import type { Release, Scenario } from "./scenario-schema.ts";

interface Registry {
  /** Shell lines that succeed where its client is installed. */
  preconditions: string[];
  /** The declared command, unless the scenario has its own. */
  suite?: string;
  /** Made by packaging, and in no author's commit. */
  omit: string[];
  /** Fetches into an empty folder, and gives the folder that holds the release. */
  download(name: string, version: string, cwd: string): Promise<string>;
  /** Called while the repository holds the diff's files. */
  install(repo: string, release: Release, sides: Files[]): Promise<unknown>;
}

const PIP = ["python3", "-m", "pip", "--quiet", "--disable-pip-version-check"];

const REGISTRIES = {
  npm: {
    preconditions: ["npm --version", "tar --version"],
    omit: [],
    download: (name, version, cwd) => unpack(["npm", "pack", "--ignore-scripts", `${name}@${version}`], cwd),
    install: installFromNpm,
  },
  pypi: {
    preconditions: ["python3 -m pip --version", "tar --version"],
    suite: ".venv/bin/python -m pytest",
    omit: ["PKG-INFO", "**/*.egg-info"],
    download: async (name, version, cwd) => {
      const flags = ["--no-deps", "--no-build-isolation", "--no-binary", name];
      return unpack([...PIP, "download", ...flags, `${name}==${version}`], cwd, { PYTHONPATH: await pythonTools() });
    },
    // An environment of its own, since the machine's may hold the fixed release.
    install: async (repo, { install, diff }) => {
      const uv = [join(await pythonTools(), "bin/uv"), "--quiet", "--no-config"];
      const env = { SETUPTOOLS_SCM_PRETEND_VERSION: diff, UV_NATIVE_TLS: "1", UV_LINK_MODE: "copy" };
      await outputOf(["python3", "-m", "venv", "--without-pip", ".venv"], { cwd: repo });
      const command = [...uv, "pip", "install", "--python", ".venv", "-e", ".", "pytest==8.4.2", ...install];
      await outputOf(command, { cwd: repo, env });
    },
  },
  go: {
    preconditions: [],
    omit: [],
    // A module cache of its own, since an agent may look into the machine's.
    download: async (name, version, cwd) => {
      const command = ["go", "mod", "download", "-modcacherw", "-json", `${name}@${version}`];
      return JSON.parse(await outputOf(command, { cwd, env: { GOMODCACHE: join(cwd, "modules") } })).Dir;
    },
    install: (repo) => outputOf(["go", "list", "-test", "-deps", "./..."], { cwd: repo }),
  },
} satisfies Record<string, Registry>;

export type Published = Release & { source: string; registry: Registry };

export function publishedOf({ fixture }: Pick<Scenario, "fixture">): Published | undefined {
  for (const [source, registry] of Object.entries(REGISTRIES)) {
    const release = fixture[source as keyof typeof REGISTRIES];
    if (release) return { ...release, source, registry };
  }
  return undefined;
}

/** Kept with the records, far from any workspace, since a release never changes. */
const DOWNLOADS = shipped("evals/results/downloads");

let tools: Promise<string> | undefined;

/** uv and the build backends, installed once, since pip would fetch a backend anew for each release. */
function pythonTools(): Promise<string> {
  const folder = join(DOWNLOADS, "python-tools");
  const packages = ["uv", "flit_core<4", "setuptools", "hatchling", "hatch-vcs"];
  tools ??= existsSync(folder)
    ? Promise.resolve(folder)
    : outputOf([...PIP, "install", "--target", folder, ...packages], { cwd: tmpdir() }).then(() => folder);
  return tools;
}

export async function filesOf({ source, registry, package: name, omit }: Published, version: string): Promise<Files> {
  const key = encodeURIComponent(`${source} ${name} ${version}`);
  let files = readJson<Files>(join(DOWNLOADS, key));
  if (!files) {
    const cwd = mkdtempSync(join(tmpdir(), "pack-"));
    try {
      files = readTree(await registry.download(name, version, cwd));
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
    writeTree(DOWNLOADS, { [`${key}.${process.pid}`]: JSON.stringify(files) });
    renameSync(join(DOWNLOADS, `${key}.${process.pid}`), join(DOWNLOADS, key));
  }
  const patterns = [...registry.omit, ...omit].flatMap((path) => [path, `${path}/**`]);
  const isOmitted = picomatch(patterns, { dot: true });
  return Object.fromEntries(Object.entries(files).filter(([path]) => !isOmitted(path)));
}

async function unpack(download: string[], cwd: string, env?: Record<string, string>): Promise<string> {
  await outputOf(download, { cwd, env });
  const [archive = ""] = readdirSync(cwd);
  await outputOf(["tar", "-xzf", archive, "--strip-components=1"], { cwd });
  rmSync(join(cwd, archive));
  return cwd;
}

export async function installFromNpm(
  repo: string,
  { install }: Pick<Release, "install">,
  sides: Files[],
): Promise<void> {
  const dependencies: Record<string, string> = {};
  for (const files of sides) {
    const manifest = JSON.parse(files["package.json"] ?? "{}");
    Object.assign(dependencies, manifest.dependencies);
    for (const name of install) dependencies[name] = manifest.devDependencies?.[name] ?? dependencies[name];
  }
  if (Object.keys(dependencies).length === 0) return;
  writeTree(repo, { "package.json": JSON.stringify({ dependencies }) });
  const flags = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"];
  await outputOf(["npm", "install", ...flags], { cwd: repo });
}
