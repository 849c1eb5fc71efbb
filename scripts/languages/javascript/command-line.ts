// How shell cases start a package's programs.

import { delimiter, join, posix } from "node:path";
import { attempt } from "../../base/disk.ts";
import { readText } from "../../base/read.ts";
import { quote } from "../../base/text.ts";
import { inTree, interpreterOf } from "../conventions.ts";
import type { CommandLine } from "../language.ts";
import { manifestIn } from "./scripts/packages.ts";

const BUILT = /(?:^|\.\/)(dist|lib|build|out)\//m;

const start = (path: string, code: string): string => `${interpreterOf(code) ?? "node"} ${inTree(path)}`;

export const commandLine: CommandLine = {
  script: { mark: /require\.main ===? module|import\.meta\.main/, start },
  programs(root, folder) {
    const { name = "", bin = {}, scripts = {} } = manifestIn(join(root, folder));
    const files: [string, unknown][] =
      typeof bin === "string" ? [[posix.basename(name), bin]] : Object.entries(bin ?? {});
    const script = ["build", "compile"].find((each) => scripts[each]);
    return files.map(([program, file]) => {
      const path = posix.join(folder, String(file));
      const code = attempt(() => readText(join(root, path), 20_000)) ?? "";
      const output = BUILT.exec(`${file}\n${code}`)?.[1];
      const command = `npm run ${script}${folder && ` --prefix ${quote(folder)}`}`;
      const build = script && output ? { command, output: posix.join(folder, output) } : undefined;
      return { name: program, start: start(path, code), build };
    });
  },
  env: ({ tree, env }, { cwd }) => ({
    PATH: [...new Set([cwd, ""].map((folder) => join(tree, folder, "node_modules/.bin"))), env.PATH].join(delimiter),
  }),
};
