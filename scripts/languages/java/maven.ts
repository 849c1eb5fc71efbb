// Maven's Surefire, through `mvn` or a wrapper. Each module is one call, which also builds the modules it needs.

import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { remove, writeFile } from "../../base/files.ts";
import { names, programName, sift, valuesOf } from "../../command/arguments.ts";
import { passedIn } from "../../formats/summary.ts";
import type { Request, Runner, RunResults } from "../runner.ts";
import { fromRoot, nearestWith, runByUnit } from "../units.ts";
import { classesByFile, JVM_SOURCE, jvmOutcomes, offlineFirst, reportsOn } from "./reports.ts";

const RULES = {
  valued: names("-f --file -P --activate-profiles -s --settings -gs --global-settings -t --toolchains -gt -D --define"),
  drop: names(`-q --quiet -X --debug -ff --fail-fast -fn --fail-never -am --also-make -amd --also-make-dependents -U
    --update-snapshots -B --batch-mode -T* -Dtest -Dgroups -Dit.test -Dsurefire.includes* -Dparallel -DforkCount`),
  filters: names(
    "-Dtest -Dgroups -Dsurefire.includes* -pl --projects -rf --resume-from -am --also-make -amd --also-make-dependents",
  ),
  dropValued: names("-pl --projects -rf --resume-from -T --threads -l --log-file"),
};
const TESTING_GOAL = /^(test|package|integration-test|verify|install|surefire:test)$/;
const SKIPS_TESTS = /^-D(skipTests|maven\.test\.skip)(=true)?$/;
const PROPERTIES = names(`surefire.failIfNoSpecifiedTests=false failIfNoTests=false surefire.rerunFailingTestsCount=0
  surefire.skipAfterFailureCount=0 junit.jupiter.execution.parallel.enabled=false disableXmlReport=false
  maven.build.cache.enabled=false style.color=never`);
/** Checks that projects bind to phases before `test`. A generated test need not satisfy them. */
const CHECKS = names(`checkstyle spotless.check spotless.apply spring-javaformat fmt formatter impsort pmd cpd spotbugs
  rat license jacoco`);

function runsTests(argv: string[]): boolean {
  if (!/^mvn[wd]?$/.test(programName(argv[0])) || argv.some((word) => SKIPS_TESTS.test(word))) return false;
  return sift(argv.slice(1), RULES).positionals.some((goal) => TESTING_GOAL.test(goal));
}

/** A file that excludes every other test class. It adds to the POM's rules, whereas `-Dtest` would take their place. */
function allOthers({ context }: Request, selected: string[]): string {
  const sources = globSync("**/src/test/**/*.{java,kt,groovy}", { cwd: context.tree });
  const others = [...classesByFile(context.tree, sources).values()].flat().filter((name) => !selected.includes(name));
  const path = join(context.scratch(), "excludes");
  writeFile(path, ["**/*$*", ...others.map((name) => `${name.replaceAll(".", "/")}.java`)].join("\n"));
  return path;
}

async function runModule(request: Request, module: string, files: string[]): Promise<RunResults> {
  const { context, invocation } = request;
  const [program = "mvn", ...args] = invocation.argv;
  const pom = resolve(invocation.cwd, valuesOf(args, "-f", "--file")[0] ?? ".");
  const place = fromRoot(pom.endsWith(".xml") ? dirname(pom) : pom, module);
  const classes = classesByFile(context.tree, files);
  const reports = (own: string[]): string[] => reportsOn(own, join(module, "target"), 2);
  const selected = [...classes.values()].flat();
  for (const stale of reports(selected)) remove(stale);
  const argv = [
    program,
    "--batch-mode",
    ...(request.isOwn ? [`-Dsurefire.excludesFile=${allOthers(request, selected)}`] : []),
    ...sift(args, RULES, request.isOwn).options,
    ...(place && !request.isOwn ? ["--projects", place, "--also-make"] : []),
    ...[...PROPERTIES, ...CHECKS.map((check) => `${check}.skip=true`)].map((property) => `-D${property}`),
    ...(request.isOwn ? [] : [`-Dtest=${selected.flatMap((name) => [name, `${name}$*`]).join(",")}`]),
    "test",
  ];
  const exit = await offlineFirst(request, argv, {}, /in offline mode/);
  const crashed =
    /The forked VM terminated without|There was a timeout/.test(exit.output) ||
    (!/BUILD (SUCCESS|FAILURE)/.test(exit.output) && /T E S T S/.test(exit.output));
  const cause = /^\[(ERROR|FATAL)\] \S.*/m;
  return { outcomes: jvmOutcomes(request, { runner: "Maven", exit, classes, reports, crashed, cause }), exit };
}

export const maven: Runner = {
  name: "maven",
  claims: runsTests,
  accepts: (path) => JVM_SOURCE.test(path),
  selects: () => true,
  run(request) {
    const moduleOf = (folder: string): string =>
      nearestWith(request.context.tree, folder, "pom.xml") ?? request.invocation.cwd;
    return runByUnit(request, moduleOf, (module, files) => runModule(request, module, files));
  },
  failures(output) {
    const found = output.matchAll(
      /^(?:\[ERROR\] )?(?!Tests run)(\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!/gm,
    );
    const names = [...found].map(([, name = ""]) => name).filter((name) => !name.includes("Tests run:"));
    return [...new Set(names)].map((name) => ({ name }));
  },
  passed: passedIn(/^(?:\[\w+\] )?Tests run: (?<total>\d+), (?!.*Time elapsed)(?<rest>.*)/gm),
  foundNothing: ({ output }) => /No tests (to run|were executed)!/.test(output),
};
