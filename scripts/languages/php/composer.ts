// Follows Composer's scripts and `composer exec` to the commands that they run.

import { join, resolve } from "node:path";
import { readJson } from "../../base/read.ts";
import { firstPositional, programName, valuesOf } from "../../command/arguments.ts";
import type { CommandWrapper, Scope, ShellStep } from "../../command/follow/step.ts";
import { child, pathWith, textOf, valuesIn, within } from "../../command/follow/step.ts";

export interface Manifest {
  scripts?: Record<string, string | string[]>;
  config?: Record<string, unknown>;
}

export const vendorOf = ({ config }: Manifest): string => String(config?.["vendor-dir"] ?? "vendor");

const VALUED = ["-d", "--working-dir", "--timeout"];
const CALLBACK = /^[\w\\]+::\w+$/;

export const composer: CommandWrapper = (all, outer, follow) => {
  const words = programName(all[0]?.value) === "php" ? all.slice(1) : all;
  const argv = valuesIn(words);
  if (!/^composer(\.phar)?$/.test(programName(argv[0]))) return undefined;
  const verb = firstPositional(argv, VALUED);
  const at = /^(run|run-script|exec)$/.test(argv[verb] ?? "") ? firstPositional(argv, VALUED, verb + 1) : verb;
  const cwd = resolve(outer.cwd, valuesOf(argv.slice(0, at), "-d", "--working-dir")[0] ?? ".");
  const manifest = readJson<Manifest>(join(cwd, "composer.json")) ?? {};
  const bin = resolve(cwd, String(manifest.config?.["bin-dir"] ?? join(vendorOf(manifest), "bin")));
  const scope = child(outer, { cwd, env: { PATH: pathWith(outer, [bin]) } });
  const rest = words.slice(at + 1).filter(({ value }) => value !== "--");
  if (argv[verb] === "exec") return follow.line(`${argv[at] ?? ""} ${textOf(rest)}`, scope);

  const linesOf = (name: string): string[] => [manifest.scripts?.[name] ?? []].flat().map(String);
  const script = (name: string, args: string, around: Scope): ShellStep[] =>
    within(around, "composer", name, (inner) =>
      linesOf(name).flatMap((line) => {
        const [, other = "", more = ""] = /^@(\S+)(.*)/s.exec(line) ?? [];
        const [, variable, value = ""] = /^@putenv (\w+)=(.*)/s.exec(line) ?? [];
        // It lasts for the rest of Composer's process.
        if (variable) scope.env[variable] = value;
        if (variable || CALLBACK.test(line)) return [];
        if (linesOf(other).length > 0) return script(other, `${more} ${args}`, inner);
        return follow.line(`${line.replace(/^@| @(no_)?additional_args/g, "")} ${args}`, child(inner));
      }),
    );
  const name = argv[at] ?? "";
  return linesOf(name).length > 0 ? script(name, textOf(rest), scope) : undefined;
};
