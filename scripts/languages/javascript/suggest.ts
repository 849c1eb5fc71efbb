// The test command that a package's manifest points to.

import { parseJson } from "../../base/read.ts";
import type { Suggest } from "../language.ts";
import type { Manifest } from "./scripts/packages.ts";

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

export const suggest: Suggest = ({ read, has }) => {
  const { scripts, packageManager } = parseJson<Manifest>(read("package.json") ?? "") ?? {};
  const manager =
    /^(\w+)@/.exec(`${packageManager}`)?.[1] ?? Object.entries(LOCKFILES).find(([name]) => has(name))?.[1] ?? "npm";
  const script = ["test", "test:unit"].find(
    (name) => scripts?.[name] && !/no test specified|--watch/.test(scripts[name]),
  );
  // `bun test` is bun's own runner, not the script.
  const command = script === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${script}`;
  return [
    ...(script ? [{ command, source: "package.json" }] : []),
    ...["deno.json", "deno.jsonc"].flatMap((source) =>
      read(source)
        ? { command: /"test"\s*:\s*"/.test(read(source) ?? "") ? "deno task test" : "deno test", source }
        : [],
    ),
  ];
};
