// Reads the failing tests from the output of RSpec and of minitest.

import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../../formats/failure.ts";
import type { SuiteFailure } from "../../model/outcome.ts";
import type { Runner } from "../runner.ts";
import { fileInTree } from "../units.ts";

type Printed = [name: string, path: string | undefined, message: string];

function inRspec(output: string): Printed[] {
  const [, listing = ""] = output.split(/^Failures:$/m);
  const entries = listing.split(/^ {2}\d+\) /m).slice(1);
  const examples = [...output.matchAll(/^rspec '?(.+?\.rb)\S* # (.*)$/gm)].map(
    ([, path, name = ""], at): Printed => [name, path, /\n([\s\S]*?)(\n\s+# |$)/.exec(entries[at] ?? "")?.[1] ?? ""],
  );
  const unloaded = [...output.matchAll(/^An error occurred while loading (.+)\.\n([\s\S]*?)(?=^# |\n\n\n)/gm)];
  return [...examples, ...unloaded.map(([, path = "", message = ""]): Printed => [path, path, message])];
}

function inMinitest(output: string): Printed[] {
  const entries = output.matchAll(
    /^(?: +\d+\) )?(?:Failure|Error):\n(.+?)(?: \[(.+):\d+\])?:\n([\s\S]*?)^(?= +\d+\) |\d+ runs, |\S*rails test )/gm,
  );
  return [...entries].map(([, name = "", path, text = ""]) => {
    const frames = [...text.matchAll(/^ {4}(\S+\.rb):\d+:in /gm)].map(([, each]) => each);
    const own = frames.findLast((each) => /(_test|_spec|\/test_\w+)\.rb$/.test(each ?? ""));
    return [name, path ?? own, text.replace(/^ {4}\S+:\d+:in .*/gm, "")];
  });
}

export const failures: Runner["failures"] = (coloured, { cwd }, tree): SuiteFailure[] => {
  const output = stripVTControlCharacters(coloured);
  return [...inRspec(output), ...inMinitest(output)].map(([name, path, message]) => ({
    name,
    file: fileInTree(tree, cwd, path),
    message: oneLine(message),
  }));
};
