// The Python tools that stand between a declared command and its runner.

import { dirname, join, resolve } from "node:path";
import { firstPositional, names, programName, valuesOf } from "../../command/arguments.ts";
import type { CommandWrapper } from "../../command/follow/step.ts";
import { literal, valuesIn } from "../../command/follow/step.ts";
import { keptInFront } from "../../command/follow/wrappers.ts";
import type { Commands } from "../language.ts";

const UV_VALUED = names(`--with --with-editable --with-requirements --extra --group --no-group --only-group --package
  -p --python --project --directory --env-file --index --index-url --no-extra --resolution`);

/** `uv run` stays in front of the runner, but must not sync: that would point the user's install at the tree. */
const uv: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  if (!/^uv( -\S+( [^-\s]\S*)??)* run\b/.test([programName(argv[0]), ...argv.slice(1, 8)].join(" "))) return undefined;
  const afterRun = argv.indexOf("run") + 1;
  const at = firstPositional(argv, UV_VALUED, afterRun);
  if (at >= argv.length) return undefined;
  const own = argv.slice(0, at);
  if (!own.includes("--no-sync")) own.splice(afterRun, 0, "--no-sync");
  const prefix = own.filter((word, index) => !/^(-m$|--directory)/.test(word) && own[index - 1] !== "--directory");
  const cwd = resolve(scope.cwd, valuesOf(own, "--directory")[0] ?? ".");
  const module = own.includes("-m") ? [literal("python"), literal("-m")] : [];
  return follow.words([...module, ...words.slice(at)], { ...scope, cwd, prefix: [...scope.prefix, ...prefix] });
};

const coverage: CommandWrapper = (words, scope, follow) => {
  const argv = valuesIn(words);
  const [program = ""] = argv;
  const direct = programName(program) === "coverage" && argv[1] === "run";
  const module = argv.findIndex((word, at) => at > argv.indexOf("run") && /^-m$|(^|\/)manage\.py$/.test(word));
  if ((!direct && argv.slice(1, 4).join(" ") !== "-m coverage run") || module < 0) return undefined;
  const python = !direct ? program : program.includes("/") ? join(dirname(program), "python") : "python3";
  return follow.words([literal(python), ...words.slice(module)], scope);
};

export const commands: Commands = {
  wrappers: [
    uv,
    keptInFront(/^(poetry|pipenv|pdm|rye)( -\S+( [^-\s]\S*)??)* run\b/, names("-C --directory -P --project -p")),
    keptInFront(/^(conda|mamba|micromamba) run\b/, names("-n --name -p --prefix -e --env")),
    coverage,
  ],
  checks: /^(ruff|flake8|pylint|mypy|pyright|basedpyright|ty|black|isort|pycodestyle|pydocstyle|bandit|coverage)( |$)/,
  installs: /^((uv )?pip3? install|uv (sync|lock|venv)|(poetry|pipenv|pdm) (install|sync)|venv|virtualenv)\b/,
  notInstalled: /No module named '?(pytest|coverage|django)\b|Failed to spawn: |^Command not found: /m,
  env: () => ({ UV_NO_SYNC: "1" }),
};
