// The four ways to start RSpec and minitest: `rspec`, `ruby`, `rails test` and `rake`.

import { join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { readText } from "../../base/read.ts";
import { names, programName, sift } from "../../command/arguments.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Runner } from "../runner.ts";
import { failures } from "./failures.ts";
import { runPreloaded } from "./preload.ts";

const shared = {
  accepts: (path: string): boolean => path.endsWith(".rb"),
  isolates: true,
  selects: () => true,
  failures,
  passed: passedIn(/^(?<total>\d+) (?:examples?|runs), (?<rest>.*)/gm),
};

/** Whether the project's helpers or these other texts load the framework. test-unit and bare scripts do not. */
function uses(framework: RegExp, cwd: string, ...texts: string[]): boolean {
  const helpers = globSync(["Rakefile", "{test,spec}/*helper.rb"], { cwd });
  const [first] = globSync("test/**/{*_test,test_*}.rb", { cwd, ignore: ["**/*helper.rb"] });
  const read = [...helpers, ...(first ? [first] : [])].map((path) => readText(join(cwd, path)) ?? "");
  return [...texts, ...read].some((text) => framework.test(text));
}

/** The preload takes the tests of other files away from what the command selects. */
const runAsDeclared: Runner["run"] = (request) => runPreloaded(request, () => ({ argv: request.invocation.argv }));

const MINITEST = /minitest|rails\/test_help/i;
const RSPEC = /rspec/i;

const RSPEC_RULES = {
  valued: names("-I -r --require -O --options --order --seed --default-path -t --tag"),
  drop: names("--fail-fast --only-failures -n --next-failure --bisect --dry-run -X --drb --profile -p"),
  dropValued: names("-f --format -o --out -e --example -E --example-matches -P --pattern --exclude-pattern"),
  filters: names("-e --example -E --example-matches -P --pattern --exclude-pattern"),
};

export const rspec: Runner = {
  ...shared,
  name: "rspec",
  claims: ([program]) => programName(program) === "rspec",
  run(request) {
    const [program = "rspec", ...args] = request.invocation.argv;
    const { options, words } = sift(args, RSPEC_RULES, request.isOwn);
    return runPreloaded(request, (path) => ({ argv: [program, ...(request.isOwn ? words : [...options, path])] }));
  },
};

const RUBY_RULES = { valued: names("-I -r -C -E"), dropValued: ["-e"] };

/** The interpreter's own arguments end at the script, or at `--`. */
function interpreter(args: string[]): { options: string[]; script: string } {
  const valued = [...RUBY_RULES.valued, ...RUBY_RULES.dropValued];
  const end = args.findIndex(
    (word, at) => word === "--" || !(word.startsWith("-") || valued.includes(args[at - 1] ?? "")),
  );
  const own = end < 0 ? args : args.slice(0, end);
  return { options: sift(own, RUBY_RULES).options, script: own.includes("-e") ? own.join(" ") : (args[end] ?? "") };
}

export const minitest: Runner = {
  ...shared,
  name: "minitest",
  claims([program, ...args], cwd = ".") {
    if (programName(program) !== "ruby") return false;
    const { script } = interpreter(args);
    const isTest = /(\b|_)(tests?|specs?)(\b|_)/.test(script);
    return isTest && uses(MINITEST, cwd, args.join(" "), readText(resolve(cwd, script)) ?? "");
  },
  run(request) {
    const [program = "ruby", ...args] = request.invocation.argv;
    if (request.isOwn) return runAsDeclared(request);
    const { options } = interpreter(args);
    return runPreloaded(request, (path) => ({ argv: [program, ...options, "-rminitest/autorun", path] }));
  },
};

const isTestTask = (word: string): boolean => /^(t|test(:(?!prepare)\w+)?)$/.test(word);

const RAILS_RULES = {
  valued: names("-e --environment -s --seed"),
  drop: names("-f --fail-fast"),
  dropValued: names("-n --name -i --include --exclude"),
};

export const rails: Runner = {
  ...shared,
  name: "rails test",
  claims: ([program, ...args]) => programName(program) === "rails" && args.some(isTestTask),
  run(request) {
    if (request.isOwn) return runAsDeclared(request);
    const { argv, cwd } = request.invocation;
    const [program = "rails"] = argv;
    const { options } = sift(argv.slice(1), RAILS_RULES);
    // Tasks before the tests, such as `db:test:prepare`, need rake's way of naming a file.
    const tasks = argv.slice(1, argv.findIndex(isTestTask));
    return runPreloaded(request, (path) =>
      tasks.length > 0
        ? { argv: [program, ...tasks, "test"], env: { TEST: relative(cwd, path) } }
        : { argv: [program, "test", ...options, relative(cwd, path)] },
    );
  },
};

const tasksIn = (args: string[]): string[] =>
  sift(args, { valued: names("-f --rakefile -I -r -C") }).positionals.filter((word) => !word.includes("="));

/** The real tasks run, with their prerequisites, such as the build of an extension. */
export const rake: Runner = {
  ...shared,
  name: "rake",
  claims([program, ...args], cwd = ".") {
    if (programName(program) !== "rake") return false;
    const tasks = tasksIn(args);
    const runsTests =
      tasks.length === 0 || tasks.some((task) => /^(default|(test|r?spec)s?(:(?!prepare)\w+)?)$/.test(task));
    return runsTests && (uses(MINITEST, cwd) || uses(RSPEC, cwd));
  },
  run(request) {
    const { argv, cwd } = request.invocation;
    if (request.isOwn) return runAsDeclared(request);
    const kept = argv.filter((word) => !/^(TEST\w*|SPEC\w*|N|X|A)=/.test(word));
    const hasSpecs = uses(RSPEC, cwd);
    return runPreloaded(request, (path) => ({
      argv: kept,
      env: { [hasSpecs && path.endsWith("_spec.rb") ? "SPEC" : "TEST"]: relative(cwd, path) },
    }));
  },
};
