// Recording and replay in Python.

import type { Replayer } from "../replay.ts";
import { above } from "../syntax/nodes.ts";

const RECORDER = '__import__("jit_review_calls")';

export const replay: Replayer = {
  truths: ["True", "False"],
  nothing: "None",
  watched: (_, code) => `${code}\n${RECORDER}.watch()\n`,
  mark(node, code, place) {
    if (node.name !== "Body" || !above(node, /^FunctionDefinition$/)) return undefined;
    // A docstring has to stay first.
    const first = node.getChildren("Statement").find((each) => each.firstChild?.name !== "String");
    if (!first) return undefined;
    const before = code.slice(code.lastIndexOf("\n", first.from) + 1, first.from);
    return [first.from, `${RECORDER}.mark(${JSON.stringify(place)})${before.trim() ? "; " : `\n${before}`}`];
  },
  script: (request) => ({
    file: "replay.py",
    code: [
      "import os, sys",
      'sys.path.append(os.environ["JIT_REVIEW_REPLAYER"])',
      `__import__("jit_review_replay").replay(${JSON.stringify(request)})\n`,
    ].join("\n"),
  }),
};
