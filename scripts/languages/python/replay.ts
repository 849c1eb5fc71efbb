// Recording and replay in Python.

import { type Replayer, type TestDraft, withoutStrings } from "../replay.ts";
import { above } from "../syntax/nodes.ts";

const RECORDER = '__import__("jit_review_calls")';

function test({ title, runner, imports, lines }: TestDraft): string | undefined {
  const isPlain = runner === "pytest";
  const equal = (actual: string, expected: string): string =>
    isPlain ? `assert ${actual} == ${expected}` : `self.assertEqual(${actual}, ${expected})`;
  const body = lines.flatMap(({ code, awaits, name, gives }) => {
    const call = awaits ? `asyncio.run(${code})` : code;
    if (gives === undefined) return `${name ? `${name} = ` : ""}${call}`;
    const [, isIterator, rest = gives.text] = /^(iter)\((.*)\)$/s.exec(gives.text) ?? [];
    if (gives.status === "error") {
      const [raises, error] = isPlain ? ["pytest.raises", "value"] : ["self.assertRaises", "exception"];
      const kind = equal(`type(caught.${error}).__name__`, JSON.stringify(rest.split(":")[0]));
      return [`with ${raises}(Exception) as caught:`, `    ${call}`, kind];
    }
    const value = isIterator ? `list(${call})` : call;
    const isLiteral = /^(b?""|True|False|None|set\(\)|\de|[-+\d.,: ()[\]{}])+$/.test(withoutStrings(rest));
    return isLiteral ? equal(value, rest) : equal(`pprint.pformat(${value}, width=10**9)`, JSON.stringify(rest));
  });
  if (body.some((line) => line.includes("<object>"))) return undefined;
  const head = isPlain
    ? ["def test_replay():"]
    : ["class ReplayTest(unittest.TestCase):", "    def test_replay(self):"];
  const used = withoutStrings([...head, ...body].join("\n"));
  return [
    ...["asyncio", "pprint", "pytest", "unittest"]
      .filter((each) => used.includes(`${each}.`))
      .map((each) => `import ${each}`),
    ...imports.map(([module, name]) => `from ${module} import ${name}`),
    "\n",
    ...head,
    ...[`# ${title}`, ...body].map((line) => `${"    ".repeat(head.length)}${line}`),
    "",
  ].join("\n");
}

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
  test,
};
