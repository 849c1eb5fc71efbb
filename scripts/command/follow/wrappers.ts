// Looks through programs that only start another one: env, coverage tools, Python environments and shell scripts.

import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside } from "../../base/authority.ts";
import { readText } from "../../base/read.ts";
import { firstPositional, names, programName, valuesOf } from "../arguments.ts";
import { type CommandWrapper, child, literal, valuesIn, within } from "./step.ts";

const COVERAGE_VALUED = names(`-r --reporter -o --reports-dir --report-dir -x --exclude -n --include -e --extension
  --lines --functions --branches --statements --temp-dir --temp-directory -t --src -c --config --nycrc-path -i --require
  --cwd --cache-dir`);

/** Programs that change nothing that a test could notice, with their options that take a value. */
const TRANSPARENT: Record<string, string[]> = {
  exec: [],
  time: [],
  command: [],
  nice: ["-n"],
  corepack: [],
  c8: COVERAGE_VALUED,
  nyc: COVERAGE_VALUED,
};

const transparent: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const program = programName(argv[0]);
  if (program === "timeout") return follow.words(words.slice(firstPositional(argv, ["-k", "-s"]) + 1), scope);
  if (!Object.hasOwn(TRANSPARENT, program) || argv[1] === "-v") return undefined;
  const at = firstPositional(argv, TRANSPARENT[program]);
  if (/^(report|check-coverage|merge|instrument)$/.test(argv[at] ?? "report")) return undefined;
  const required = valuesOf(argv.slice(0, at), "-i", "--require").map((name) => `--require ${JSON.stringify(name)}`);
  const NODE_OPTIONS = [scope.env.NODE_OPTIONS ?? scope.base.NODE_OPTIONS ?? "", ...required].join(" ").trim();
  return follow.words(words.slice(at), required.length ? { ...scope, env: { ...scope.env, NODE_OPTIONS } } : scope);
};

const environment: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const program = programName(argv[0]);
  if (!["env", "cross-env", "cross-env-shell"].includes(program)) return undefined;
  const env = { ...scope.env };
  let at = firstPositional(argv, ["-u", "--unset"]);
  for (; /^\w+=/.test(argv[at] ?? ""); at++) {
    const [name = "", ...value] = (argv[at] ?? "").split("=");
    env[name] = value.join("=");
  }
  if (program === "cross-env-shell") return follow.line(argv.slice(at).join(" "), child(scope, { env }));
  return follow.words(words.slice(at), { ...scope, env });
};

const UV_VALUED = names(`--with --with-editable --with-requirements --extra --group --no-group --only-group --package
  -p --python --project --directory --env-file --index --index-url --no-extra --resolution`);

/** Programs that must stay in front of the runner, with their options that take a value. */
const KEPT: [RegExp, string[]][] = [
  [/^uv( -\S+( [^-\s]\S*)??)* run\b/, UV_VALUED],
  [/^(poetry|pipenv|pdm|rye)( -\S+( [^-\s]\S*)??)* run\b/, names("-C --directory -P --project -p")],
  [/^(conda|mamba|micromamba|dotenvx|dotenv) run\b/, names("-n --name -p --prefix -f --env-file -e --env")],
  [/^(dotenv|env-cmd|xvfb-run)\b/, names("-e -v -c -f --file --environments -s -n")],
];

const kept: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const program = programName(argv[0]);
  const [pattern, valued] = KEPT.find(([each]) => each.test([program, ...argv.slice(1, 8)].join(" "))) ?? [];
  if (!pattern) return undefined;
  const afterRun = pattern.source.includes(" run") ? argv.indexOf("run") + 1 : 1;
  const dashes = program === "dotenv" ? argv.indexOf("--") + 1 : 0;
  const at = dashes || firstPositional(argv, valued, afterRun);
  if (at >= argv.length) return undefined;
  let prefix = argv.slice(0, at);
  let rest = words.slice(at);
  let { cwd } = scope;
  if (program === "uv") {
    if (prefix.includes("-m")) rest = [literal("python"), literal("-m"), ...rest];
    if (!prefix.includes("--no-sync")) prefix.splice(afterRun, 0, "--no-sync");
    cwd = resolve(cwd, valuesOf(prefix, "--directory")[0] ?? ".");
    prefix = prefix.filter((word, index) => !/^(-m$|--directory)/.test(word) && prefix[index - 1] !== "--directory");
  }
  return follow.words(rest, { ...scope, cwd, prefix: [...scope.prefix, ...prefix] });
};

const pythonCoverage: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const [program = ""] = argv;
  const direct = programName(program) === "coverage" && argv[1] === "run";
  const module = argv.indexOf("-m", argv.indexOf("run"));
  if ((!direct && argv.slice(1, 4).join(" ") !== "-m coverage run") || module < 0) return undefined;
  const python = !direct ? program : program.includes("/") ? join(dirname(program), "python") : "python3";
  return follow.words([literal(python), ...words.slice(module)], scope);
};

/** `node node_modules/.bin/jest` is jest, with node's options in the environment. */
const nodeLauncher: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const at = argv.findIndex((word) => /node_modules\/(.*\/)?(jest|vitest|_?mocha|ava|tape?)(\.[cm]?js)?$/.test(word));
  if (programName(argv[0]) !== "node" || at < 1) return undefined;
  const prefix = [...scope.prefix, ...argv.slice(0, at)];
  return follow.words(words.slice(at), { ...scope, prefix });
};

const MAX_SCRIPT_BYTES = 20_000;

const shellScript: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const viaShell = /^(ba|da|z)?sh$/.test(programName(argv[0]));
  const at = viaShell ? firstPositional(argv, ["-o", "-eo", "-euo"]) : 0;
  const [script = "", ...args] = argv.slice(at);
  const bash = argv[0]?.endsWith("bash");
  if (viaShell && /^-\w*c$/.test(argv[at - 1] ?? "")) return follow.line(script, child(scope, { args, bash }));
  const path = resolve(scope.cwd, script);
  const isOurs = isInside(scope.tree, path) && !/node_modules|venv|(mvnw|gradlew)$/.test(path.slice(scope.tree.length));
  if (!isOurs || !(viaShell || script.includes("/"))) return undefined;
  if (!existsSync(path) || statSync(path).size > MAX_SCRIPT_BYTES) return undefined;
  const text = readText(path);
  if (text === undefined || !(viaShell || /^#!.*\b(ba|da|z)?sh\b/.test(text))) return undefined;
  const inner = child(scope, { args: [path, ...args], bash: bash || /^#!.*bash/.test(text) });
  const steps = within(inner, "sh", path, (each) => follow.line(text, each));
  // A script that only prepares something is better run whole.
  return steps.some(follow.isRunner) ? steps : undefined;
};

export const WRAPPERS: CommandWrapper[] = [transparent, environment, kept, pythonCoverage, nodeLauncher, shellScript];
