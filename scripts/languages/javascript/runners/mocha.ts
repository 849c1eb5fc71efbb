// mocha.

import { join } from "node:path";
import { names, programName, sift } from "../../../command/arguments.ts";
import { outcomesByFile, readEvents } from "../../../formats/events.ts";
import { crashed, notCollected, oneLine } from "../../../formats/failure.ts";
import { passedIn } from "../../../formats/summary.ts";
import type { Runner } from "../../runner.ts";
import { asset, isPlainValue, localPath, treePath } from "./common.ts";
import { measuredByNode } from "./v8-coverage.ts";

const RULES = {
  valued: names(`-r --require --file --config --package --opts -u --ui -t --timeout --extension --ignore --exclude -n
    --node-option --import --loader -p --project --compilers`),
  drop: names("-b --bail -w --watch -i --invert --parallel --exit --no-exit --fail-zero --forbid-pending --recursive"),
  dropValued: names(`-R --reporter -O --reporter-option* -g --grep -f --fgrep --retries -j --jobs --watch-* --spec`),
  filters: names("-g --grep -f --fgrep -i --invert --spec --recursive"),
};

/** Files among the specs that prepare the other tests, and so must still load. */
const SET_UP = /(^|[/._-])(setup|helpers?|bootstrap|hooks|init|env|globals?)\.[cm]?[jt]s$/;
const SET_UP_GLOB = "**/?(_|*[._-]){setup,helper,helpers,bootstrap,hooks,init,env,global,globals}.{js,cjs,mjs,ts}";

export const mocha: Runner = measuredByNode({
  name: "mocha",
  claims: ([program]) => /^(_|ts-)?mocha$/.test(programName(program)),
  isWatchWord: (word) => word === "-w",
  selects: () => true,
  async run(request) {
    const { context, invocation, files } = request;
    const { prefix, argv, cwd, env } = invocation;
    const [program = "mocha", ...args] = argv;
    // For mocha itself, `-p` is `--parallel`.
    const own = programName(program) === "ts-mocha" ? args : args.filter((word) => word !== "-p");
    const { options, positionals } = sift(own, { ...RULES, isValue: isPlainValue(cwd) });
    const paths = files.map((file) => localPath(request, file));
    const setUp = positionals.filter((path) => SET_UP.test(path));
    // Mocha adds the specs of its configuration to those named here, so all but these are ignored.
    const wanted = [...setUp, ...paths].map((path) => path.replace(/[^\w./ -]/g, "?"));
    const ours = [
      ...names("--no-bail --retries=0 --no-parallel --no-watch --exit"),
      `--ignore=!{${[...wanted, SET_UP_GLOB].join(",")}}`,
      `--reporter=${asset("mocha-reporter.cjs")}`,
    ];
    const declared = request.isOwn ? sift(own, RULES, true).words : [...setUp, ...paths, ...options];
    const events = join(context.scratch(), "events");
    const exit = await context.exec({
      argv: [...prefix, program, ...declared, ...ours],
      cwd,
      env: {
        ...env,
        JIT_REVIEW_EVENTS: events,
        JIT_REVIEW_OWN: request.isOwn ? "1" : undefined,
        JIT_REVIEW_FILES: JSON.stringify(files.map((file) => join(context.tree, file))),
      },
    });
    const outcomes = outcomesByFile(events, request);
    const [first = ""] = files;
    const neverStarted = readEvents(events).length === 0 && !exit.timedOut && exit.code !== 0 && exit.code !== 127;
    if (files.length === 1 && neverStarted) {
      const ignored = /No test files found/.test(exit.output);
      outcomes.set(first, ignored ? notCollected("mocha") : crashed(exit, false));
    }
    return { outcomes, exit };
  },
  failures(output, invocation, tree) {
    const [, listing = ""] = output.split(/^ {2}\d+ failing$/m);
    return listing
      .split(/^ {2}\d+\) /m)
      .slice(1)
      .map((entry) => ({
        name: oneLine(entry.split(/:$/m, 1)[0] ?? ""),
        file: treePath(tree, invocation, /at Context\.\S+ \((.+):\d+:\d+\)/.exec(entry)?.[1]),
      }));
  },
  passed: passedIn(/^ +(?<passed>\d+) passing \(/gm),
  foundNothing: ({ output }) => /^Error: No test files found/m.test(output),
});
