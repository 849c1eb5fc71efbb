// PHPUnit. Each file gets a process, and its JUnit report is read, which every version writes alike.

import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Exit } from "../../base/command.ts";
import { readText } from "../../base/read.ts";
import { escapeRegExp } from "../../base/text.ts";
import { firstPositional, names, programName, sift, valuesOf } from "../../command/arguments.ts";
import { NO_TESTS, oneLine, sidesOf } from "../../formats/failure.ts";
import { type JunitProblem, readJunit } from "../../formats/junit.ts";
import { failedWith, interrupted, neverRan } from "../../formats/outcomes.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Outcome } from "../../model/outcome.ts";
import { runEachFile } from "../each-file.ts";
import type { Runner } from "../runner.ts";
import { fileInTree } from "../units.ts";

const RULES = {
  valued: names("-c --configuration --bootstrap -d --include-path --exclude-group --default-time-limit --extension"),
  drop: names("--stop-on-* --testdox --teamcity --colors --coverage-text --path-coverage --no-logging"),
  dropValued: names(`--filter --testsuite --exclude-testsuite --group --covers --uses --test-suffix --coverage-* --log-*
    --testdox-* --repeat --printer --order-by --random-order-seed --columns --cache-directory --cache-result-file`),
  filters: names("--testsuite --exclude-testsuite --group --covers --uses --test-suffix"),
};

/** Where the program ends, which may stand behind `php` and its options, or 0 in another command. */
function programLength(argv: string[]): number {
  const at = /^php[\d.]*$/.test(programName(argv[0])) ? firstPositional(argv, ["-d", "-c"]) : 0;
  return /^(simple-)?phpunit(-[\d.]+)?(\.phar)?$/.test(programName(argv[at])) ? at + 1 : 0;
}

/** A failure's text without its frames, and with the two values in place of their diff. */
function essence(text: string): string {
  const [said = "", diff] = text.replace(/^\S.*\.php:\d+$/gm, "").split(/^--- Expected\n/m);
  if (diff === undefined) return said;
  const { expected = "", actual = "" } = sidesOf(diff, "-");
  return `expected ${oneLine(expected, 350)}, actual ${oneLine(actual, 350)} (${said.trim()})`;
}

function failureOf({ element, type, text }: JunitProblem): Outcome {
  // The first line names the test.
  const message = essence(text.replace(/^.*::.*\n/, ""));
  return failedWith(element === "failure" ? "assertion" : /ParseError/.test(type) ? "load" : "error", message, text);
}

const NOTHING = /No tests (executed|found)|Class .* (could not|cannot) be found|does not extend/;
const FATAL = /(?:(?:Fatal|Parse) error: +|^Message: +|^Error in bootstrap script: )((?:.+\n?){1,2})/m;

function outcomeIn(report: string, exit: Exit): Outcome {
  const cases = readJunit(readText(report) ?? "");
  // PHPUnit 9 reports a test without an assertion as an error, although it does not fail the run.
  const problem = cases?.find((each) => each.problem && !/Risky/.test(each.problem.type))?.problem;
  if (problem) return failureOf(problem);
  const { output } = exit;
  const passed = cases?.filter(({ status }) => status === "passed").length ?? 0;
  if (NOTHING.test(output) && !/Uncaught/.test(output) && (passed === 0 || /No tests found in class/.test(output)))
    return {
      status: "absent",
      reason: "PHPUnit found no test in the file. Name the class after the file, and extend TestCase.",
    };
  if (cases)
    return passed > 0 ? { status: "passed", cases: passed } : cases.length > 0 ? { status: "skipped" } : NO_TESTS;
  // The report is opened before the first test, since PHPUnit 10 even before the loading, and written after the last.
  const began = readText(report) !== undefined && !/TestSuiteLoader|^Error in bootstrap/m.test(output);
  const fatal = FATAL.exec(output)?.[1];
  if (fatal) return failedWith(began ? "error" : "load", fatal.replace(/\nStack trace:.*/s, ""), output);
  return began ? interrupted(exit, "error", `exit code ${exit.code}`) : neverRan(exit);
}

/** Narrows the declared selection to a file's class. A path would take the place of the test suites. */
function classFilter(path: string, argv: string[]): string {
  const namespace = /^(?:<\?php\s+)?namespace\s+([\w\\]+)/m.exec(readText(path) ?? "")?.[1];
  const name = [namespace, basename(path, ".php")].filter(Boolean).join("\\");
  return `/^(?=${escapeRegExp(name)}::).*(${valuesOf(argv, "--filter").at(-1) ?? ""})/i`;
}

export const phpunit: Runner = {
  name: "phpunit",
  claims: (argv) => programLength(argv) > 0,
  accepts: (path) => path.endsWith(".php"),
  isolates: true,
  // It takes one filter, and only plain words can be joined with ours.
  selects: ({ argv }) => valuesOf(argv, "--filter").every((filter) => /^[\w|:]+$/.test(filter)),
  run(request) {
    const { argv } = request.invocation;
    const program = argv.slice(0, programLength(argv));
    const { options, words } = sift(argv.slice(program.length), RULES, request.isOwn);
    return runEachFile(request, (file, folder) => {
      const report = join(folder, "junit.xml");
      const ours = ["--no-coverage", "--do-not-cache-result", "--colors=never", "--log-junit", report];
      const path = join(request.context.tree, file);
      return {
        argv: [
          ...program,
          ...ours,
          ...(request.isOwn ? ["--filter", classFilter(path, argv), ...words] : [...options, path]),
        ],
        read: (exit) => outcomeIn(report, exit),
      };
    });
  },
  failures(output, { cwd }, tree) {
    const lists = stripVTControlCharacters(output).split(/^There (?:was|were) \d+ /m);
    const entries = lists
      .filter((list) => /^(failure|error)s?:/.test(list))
      .flatMap((list) => list.split(/^\d+\) /m).slice(1));
    return entries.map((entry) => {
      const [, name = "", text = ""] = /^(.*)\n([\s\S]*?)(?:^(?:--|FAILURES!|ERRORS!)$|(?![\s\S]))/m.exec(entry) ?? [];
      const frames = [...text.matchAll(/^(\S.*\.php):\d+$/gm)].map(([, path = ""]) => path);
      const own = frames.findLast((path) => path.endsWith(`${/(\w+)::/.exec(name)?.[1]}.php`));
      return { name, file: fileInTree(tree, cwd, own), message: oneLine(essence(text)) };
    });
  },
  passed: passedIn(/^(?:OK \(|Tests: )(?<total>\d+)(?<rest>.*)|^No tests executed!/gm),
  foundNothing: ({ output }) => /^No tests executed!/m.test(output),
};
