// Gradle, through `gradle` or a wrapper. An init script finds the test task that owns the files and narrows it.

import { join } from "node:path";
import { shipped } from "../../base/home.ts";
import { RUN_MARK } from "../../base/processes.ts";
import { names, programName, sift, valuesOf } from "../../command/arguments.ts";
import type { Request, Runner, RunResults } from "../runner.ts";
import { nearestWith, runByUnit } from "../units.ts";
import { withDaemon } from "./gradle-daemon.ts";
import { classesByFile, JVM_SOURCE, jvmOutcomes, offlineFirst, reportsOn } from "./reports.ts";

const RULES = {
  valued: names(`-p --project-dir -P --project-prop -D --system-prop -I --init-script -g --gradle-user-home -x
    --exclude-task -b --build-file -c --settings-file --include-build --max-workers --project-cache-dir`),
  drop: names(`-q --quiet -i --info -d --debug -t --continuous --continue --daemon --no-daemon --watch-fs --no-watch-fs --scan --no-scan --fail-fast --rerun
    --rerun-tasks --configuration-cache --no-configuration-cache --refresh-dependencies --debug-jvm`),
  dropValued: names("--tests --console --warning-mode"),
  filters: ["--tests"],
};
const TESTING_TASK = /^(check|build|test|test[A-Z]\w*Test|\w+Tests?)$/;
/** Kotlin's compiler would leave a daemon of its own. */
const OURS = names(
  "--no-watch-fs --console=plain --no-configuration-cache -Pkotlin.compiler.execution.strategy=in-process",
);
const CRASH =
  /the test JVM ended early|'Gradle Test Executor \d+' finished with|Test process encountered an unexpected problem/;

function tasksOf(argv: string[]): string[] {
  return sift(argv.slice(1), RULES).positionals.map((task) => task.slice(task.lastIndexOf(":") + 1));
}

function runsTests(argv: string[]): boolean {
  if (!/^gradle(w|-[\d.]+)?$/.test(programName(argv[0])) || valuesOf(argv, "-x", "--exclude-task").includes("test"))
    return false;
  return tasksOf(argv).some((task) => TESTING_TASK.test(task));
}

async function runProject(request: Request, files: string[]): Promise<RunResults> {
  const { context, invocation } = request;
  const [program = "gradle", ...args] = invocation.argv;
  const classes = classesByFile(context.tree, files);
  const folder = context.scratch();
  const JIT_REVIEW_REQUEST = JSON.stringify({
    files: files.map((file) => join(context.tree, file)),
    classes: [...classes.values()].flat(),
    tasks: tasksOf(invocation.argv),
    reports: folder,
    isOwn: request.isOwn,
  });
  const script = shipped("scripts/languages/java/narrow.gradle");
  const { options, words } = sift(args, RULES, request.isOwn);
  const tasks = request.isOwn ? [...words, "--continue"] : [...options, "jitReviewTests"];
  const argv = [program, ...OURS, "--init-script", script, ...tasks];
  const lacks = /offline mode|Plugin \[id: .* was not found/;
  // The daemon outlasts the run, so it does not carry its mark.
  const exit = await withDaemon(context, (flags) =>
    offlineFirst(request, [...argv, ...flags], { JIT_REVIEW_REQUEST, [RUN_MARK]: "" }, lacks),
  );
  const reports = (own: string[]): string[] => reportsOn(own, folder, 1);
  const cause = /(?<=^\* What went wrong:\n).*(\n.+){0,3}/m;
  const run = { runner: "Gradle", exit, classes, reports, crashed: CRASH.test(exit.output), cause };
  return { outcomes: jvmOutcomes(request, run), exit };
}

export const gradle: Runner = {
  name: "gradle",
  claims: runsTests,
  accepts: (path) => JVM_SOURCE.test(path),
  selects: () => true,
  run(request) {
    const projectOf = (folder: string): string => nearestWith(request.context.tree, folder, "src") ?? "";
    return runByUnit(request, projectOf, (_, files) => runProject(request, files));
  },
  failures(output) {
    const found = output.matchAll(/^(\S.* > .*) FAILED$/gm);
    return [...new Set([...found].map(([, name = ""]) => name))].map((name) => ({ name }));
  },
  foundNothing: ({ output }) => /did not discover any tests to execute/.test(output),
};
