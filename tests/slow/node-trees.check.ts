// Workspaces as the real package managers install them, and build outputs: each tree must run its own code.

import { mkdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { catchesAndKills } from "../support/catches.ts";
import { agentsMd, Repo, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { needs, which } from "../support/toolchains.ts";

const oneManager = sample(1);
const oneBuild = sample(1);

const core = (rate) => `exports.price = (n) => n - ${rate};\nexports.twice = (n) => n * 2;\n`;
const calls = (from, call, expected) =>
  `require("node:test")("holds", () => require("node:assert").equal(require("${from}").${call}, ${expected}));\n`;
const json = (value) => JSON.stringify(value);

/** A third-party package, as an archive, that hands on the workspace's package. */
function plugin(repo) {
  const folder = tempFolder();
  writeFiles(folder, {
    "package/package.json": json({
      name: "plugin",
      version: "1.0.0",
      peerDependencies: { "@shop/core": "*" },
      peerDependenciesMeta: { "@shop/core": { optional: true } },
    }),
    "package/index.js": 'module.exports = require("@shop/core");\n',
  });
  mkdirSync(join(repo.dir, "archives"));
  repo.sh(`tar -czf archives/plugin.tgz -C ${folder} package`);
}

const MANAGERS = [
  { name: "npm", install: "npm install --offline --no-audit", range: "*" },
  { name: "pnpm", install: "pnpm install --offline", files: { "pnpm-workspace.yaml": "packages: ['packages/*']\n" } },
  { name: "yarn", install: "yarn install --offline", range: "1.0.0" },
  { name: "bun", install: "bun install --linker isolated", command: "npm test" },
  { name: "yarn-berry", install: "yarn install", command: "yarn test", files: { "yarn.lock": "" } },
];

for (const { name, install, range = "workspace:*", command = `${name} test`, files = {} } of MANAGERS) {
  oneManager(
    `a workspace installed by ${name} catches a regression seen through a third-party package`,
    needs(name),
    async () => {
      const repo = new Repo();
      plugin(repo);
      if (name === "yarn-berry") repo.env.PATH = `${dirname(readlinkSync(which(name)))}:${repo.env.PATH}`;
      Object.assign(repo.env, { YARN_GLOBAL_FOLDER: tempFolder(), YARN_ENABLE_IMMUTABLE_INSTALLS: "false" });
      const dependencies = { "@shop/core": range, plugin: "file:./archives/plugin.tgz" };
      const scripts = { test: "node --test test/" };
      repo.write({
        "AGENTS.md": agentsMd(command),
        ".gitignore": "node_modules/\n.pnp.*\n.yarn/\n",
        "package.json": json({ name: "all", private: true, workspaces: ["packages/*"], dependencies, scripts }),
        "packages/core/package.json": json({ name: "@shop/core", version: "1.0.0" }),
        "packages/core/index.js": core(10),
        "test/own.test.js": calls("plugin", "price(10)", 0),
        ...files,
      });
      repo.sh(install);
      await catchesAndKills(repo.commit(), "packages/core/index.js", core(0), {
        "test/catches.test.js": calls("plugin", "price(100)", 90),
        "test/hardens.test.js": calls("@shop/core", "twice(2)", 4),
      });
    },
  );
}

for (const [when, script] of [
  ["the test command builds", "npm run build && node --test"],
  ["the test command does not build", "node --test"],
]) {
  oneBuild(`a stale dist folder hides neither a regression nor a mutant (${when})`, async () => {
    const repo = new Repo({
      "AGENTS.md": agentsMd("npm test"),
      ".gitignore": "dist/\n",
      "package.json": json({ scripts: { build: "mkdir -p dist && cp src/core.js dist/", test: script } }),
      "src/core.js": core(10),
      "test/own.test.js": calls("../dist/core.js", "price(10)", 0),
    });
    const tests = {
      "test/catches.test.js": calls("../dist/core.js", "price(100)", 90),
      "test/hardens.test.js": calls("../dist/core.js", "twice(2)", 4),
    };
    await catchesAndKills(repo, "src/core.js", core(0), tests, { afterChange: "npm run build" });
  });
}
