// What a command's own words say about it, whatever the text around it claims.

import { parse } from "shell-quote";

export interface Shape {
  /** `test`: it names a runner or a test task. `check`: it names a general gate. `text`: it is no command. */
  kind: "test" | "check" | "program" | "unknown" | "text";
  /** It watches, rewrites snapshots, runs nothing or holds a placeholder. */
  barred: boolean;
  /** It selects some tests by file, name or package. */
  narrowed: boolean;
  /** What follows `test` in its task's name, or the special mode that its flags ask for. */
  variant: string;
  /** Equal for spellings of one command. */
  key: string;
}

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`, "i");

const RUNNER = oneOf(`pytest py\\.test vitest jest mocha ava tap tape uvu jasmine karma rspec phpunit pest paratest tox
  nox nose2 nosetests unittest ctest bats busted prove gotestsum ginkgo nextest testthat trial invoke-pester eunit`);
const PROGRAM =
  oneOf(`npm npx pnpm pnpx yarn bun bunx deno node tsx corepack turbo nx lerna rush ng vp grunt gulp g?make
  just task mise mage rake bundle rails ruby python[\\d.]* py uvx? poetry pipenv pdm hatch rye pixi conda poe inv invoke
  coverage go cargo cross mvnw? gradlew?(.bat)? ant sbt mill lein clojure clj bb dotnet swift xcodebuild flutter fvm dart
  melos mix rebar3 gleam zig stack cabal dune opam lake nimble crystal julia Rscript php composer bazel(isk)? buck2? pants
  cmake meson ninja docker(-compose)? podman nix devbox (ba|z)?sh pwsh env forge elm-test pio moon earthly ddev sail`);
const TEST_TASK =
  /^(?:.*\/)?(?::?[\w-]+:(?=test$))?(?:run[-_]?)?(?:(unit|all)[-_]?)?(?:tests?|specs?)(?:[:_.-](.+))?$/i;
const CHECK_TASK = /^(?:.*\/)?(?:check|verify|validate|ci|qa|preflight)(?:[:_-]all)?(?:\.sh)?$/;
const NOT_RUNNING =
  oneOf(`install i add remove uninstall new create generate g init lint fmt format clippy vet ruff mypy
  eslint prettier biome black flake8 tsc pip make:.* gen`);
const PLACEHOLDER =
  /<[^<>]*>|\{\{|(?<!\$)\{[\w -]+\}|(?:^|\s)\[[^\]]*\]|…|\s\.\.\.(\s|$)|path\/to|\b(TODO|TBD|N\/A)\b|\bYOUR_/;
const WATCH_OR_UPDATE =
  /(?<!no-|\/)watch(all)?\b(?![= ]false|[/.])|pytest-watcher|\bptw\b|--looponfail|--continuous|(?<![/_])update(?![\w-]*[/.])|--bless|\binsta (accept|review)|(?:^|\s)-u(?:\s(?!tdd|bdd)|$)(?!-m)|[:-]ui\b|--(help|version|list|collect-only|no-run|inspect\S*|pdb)\b|skipTests|-x test\b|cypress open/i;
const FILTER =
  /^(-k|-t|-g|-p|-F|-pl|-run|-R|--(filter|grep|package|project|tests?|lib|doc|bin|workspace(?==)|testNamePattern|testPathPatterns?|test-name-pattern|lf|last-failed|changed|only.*)|-Dtest|-only-testing.*)(=.*)?$/;
const TAKES_VALUE =
  /^(-[cCnjf]|--?(config|reporter|import|require|features|timeout|count|tags|test-dir|preset|tb|profile))$/;
const WHOLE_SUITE = /^(run|discover|\d+|\.|(\.\/)?(\.\.\.|(tests?|specs?|src|t)\/?)|\/\/\.\.\.|.*\*.*|2|1)$/;
const SPECIAL = /e2e|playwright|cypress|integration|\bcov(erage|er)?\b|coverprofile|llvm-cov|bench|fuzz|smoke|browser/i;
const COSMETIC = /^(run|--|-[vqsx]+|--(verbose|quiet|silent|nocapture))$/;

export function shapeOf(command: string): Shape {
  const steps = stepsOf(command).filter((words) => !["cd", "export", "source", "."].includes(words[0] ?? ""));
  const shapes = steps.map(shapeOfStep);
  const kinds = ["test", "check", "program", "unknown"];
  const main = kinds.map((kind) => shapes.find((shape) => shape.kind === kind)).find(Boolean);
  const words = command.split(/\s+/).filter((word) => !COSMETIC.test(word));
  return {
    kind: main?.kind ?? "text",
    barred: PLACEHOLDER.test(command) || WATCH_OR_UPDATE.test(command),
    narrowed: main?.narrowed ?? false,
    variant: SPECIAL.test(command) ? "special" : (main?.variant ?? ""),
    key: words.join(" "),
  };
}

function stepsOf(command: string): string[][] {
  const steps: string[][] = [[]];
  try {
    for (const entry of parse(command, (name) => `$${name}`)) {
      if (typeof entry === "string") steps.at(-1)?.push(entry);
      else if ("pattern" in entry) steps.at(-1)?.push(entry.pattern);
      else steps.push([]);
    }
  } catch {
    return [];
  }
  return /\w\(|^[{@#"'*-]|^\/[\w:.-]+(\s|$)|\s=\s|[├└│]/.test(command.replace(/\s(["']).*\1/, "")) ? [] : steps;
}

function shapeOfStep(step: string[]): Pick<Shape, "kind" | "narrowed" | "variant"> {
  const words = step.slice(
    Math.max(
      0,
      step.findIndex((word) => !/^\w+=/.test(word)),
    ),
  );
  const [first = ""] = words;
  const name = (word: string): string => word.replace(/.*[/\\]/, "");
  const script =
    /^\.\/.*[^/]$|(^|\/)(bin|scripts?|tools)\/[\w-]+$|\.(sh|bat|ps1)$/.test(first) && !/\*|\.(md|json)$/.test(first);
  const known = script || RUNNER.test(name(first)) || PROGRAM.test(name(first));
  const other = { narrowed: false, variant: "" };
  if (!known && words.length > 1 && /^[\w./-]*\/[\w.-]+$/.test(first)) return { ...other, kind: "unknown" };
  if (!known)
    return {
      ...other,
      kind: /^[a-z][\w-]*$/.test(first) && !/^(none|test|check|no)$/.test(first) ? "unknown" : "text",
    };
  if (words.length === 1 && !script && !RUNNER.test(name(first)) && first !== "make") return { ...other, kind: "text" };

  const isTask = (word: string): boolean => TEST_TASK.test(word) && !/^-|\/$|\.(test|spec)\.|^make:/.test(word);
  const at = words.findIndex(
    (word) => RUNNER.test(name(word)) || isTask(word) || (word === "--test" && /node|tsx/.test(first)),
  );
  if (words.slice(1, at < 0 ? 4 : at).some((word) => NOT_RUNNING.test(word))) return { ...other, kind: "program" };
  if (at < 0) {
    const gate =
      words.some((word) => CHECK_TASK.test(word)) &&
      !/^(cargo|deno|npm ci)/.test(words.join(" ").replace("deno task", ""));
    return { ...other, kind: gate ? "check" : "program" };
  }
  const [, scope = "", suffix = ""] =
    TEST_TASK.exec((words[at] ?? "").replace(/\.(sh|ps1|bat|[cm]?[jt]s|py|rb)$/, "")) ?? [];
  const operands = words
    .slice(at + 1)
    .filter((word, index) => !word.startsWith("-") && !TAKES_VALUE.test(words[at + index] ?? ""));
  const filtered = words.some((word, index) => index !== at && FILTER.test(word) && !(word === "-t" && index < at));
  return {
    kind: "test",
    narrowed:
      filtered ||
      /^yarn workspace |^npm .*-w /.test(words.join(" ")) ||
      operands.some((word) => !WHOLE_SUITE.test(word)),
    variant: (suffix || scope).toLowerCase(),
  };
}
