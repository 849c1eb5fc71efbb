// Writes tests for pytest, unittest and Django.

import { BREAK, type Draft, indented, type Line, namesIn, rewritten, type Writer, withoutStrings } from "../writer.ts";

const MODULES = ["asyncio", "json", "os", "pathlib", "pprint", "subprocess", "sys", "tempfile", "unittest", "pytest"];
const BUILT_IN = /^((Value|Type|Key|Index|Attribute|Runtime|OS|ZeroDivision|Assertion|FileNotFound)Error|SystemExit)$/;
const { stringify } = JSON;

function literal(text: string): string | undefined {
  const brackets = { "tuple[": ["(", ",)"], "set{": ["{", "}"] };
  const code = rewritten(text, { true: "True", false: "False", null: "None" }, brackets).replace(
    /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\(,\))/g,
    (all, empty) => (empty ? "()" : all),
  );
  const isPlain = /^(b?""|True|False|None|set\(\)|\w+=|\de|[-+\d.,: ()[\]{}])+$/.test(withoutStrings(code));
  if (text === "set{}") return "set()";
  return isPlain ? code.replace(/^(\([^()]*, [^()]*),\)$/, "$1)") : undefined;
}

function statements(line: Line, { runner }: Draft): string[] | undefined {
  const { code, before = [], awaits, name, gives, isWorded, holds, exists } = line;
  const isPlain = runner === "pytest";
  const check = (method: string, plain: string, ...args: string[]): string =>
    isPlain ? `assert ${plain}` : `self.assert${method}(${args.join(", ")})`;
  const equal = (actual: string, expected: string): string =>
    /^(True|False|None)$/.test(expected)
      ? check("Is", `${actual} is ${expected}`, actual, expected)
      : check("Equal", `${actual} == ${expected}`, actual, expected);
  const call = awaits ? `asyncio.run(${code})` : code;
  if (holds)
    return [check(holds[1] ? "In" : "NotIn", `${holds[0]} ${holds[1] ? "" : "not "}in ${code}`, holds[0], code)];
  if (exists !== undefined)
    return [check(exists ? "True" : "False", `${exists ? "" : "not "}${code}.exists()`, `${code}.exists()`)];
  if (!gives) return [...before, `${name ? `${name} = ` : ""}${call}`];
  if (gives.status === "error") {
    const [raises, error] = isPlain ? ["pytest.raises", "caught.value"] : ["self.assertRaises", "caught.exception"];
    const [kind = "", ...message] = gives.text.split(": ");
    const after = [
      ...(BUILT_IN.test(kind) ? [] : [equal(`type(${error}).__name__`, stringify(kind.split(":")[0]))]),
      ...(isWorded ? [equal(`str(${error})`, stringify(message.join(": ")))] : []),
    ];
    const opening = `with ${raises}(${BUILT_IN.test(kind) ? kind : "Exception"})${after[0] ? " as caught" : ""}:`;
    return [opening, indented([...before, call].join("\n"), "    "), ...after];
  }
  const [, items] = /^iter(?:\(|ator)(\[.*\])\)?$/s.exec(gives.text) ?? [];
  const [operand, text] = [items ? `list(${call})` : call, items ?? gives.text];
  const expected = literal(text);
  if (text.includes("<object>")) return undefined;
  const shown = text.includes("{") ? `pprint.pformat(${operand}, width=10**9)` : `repr(${operand})`;
  const isLoose = / /.test(withoutStrings(operand).replace(/[([{].*[)\]}]/s, ""));
  return [...before, expected ? equal(isLoose ? `(${operand})` : operand, expected) : equal(shown, stringify(text))];
}

function file({ runner, name }: Draft, head: string[], body: string, isTest?: boolean): string {
  const opening = runner === "pytest" ? `def test_${name}():` : `def test_${name}(self):`;
  const method = `${opening}\n${indented(body, "    ")}`;
  const owner = `class ${name.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase()).replace(/^\d+/, "")}Test`;
  const test = isTest
    ? body
    : runner === "pytest"
      ? method
      : `${owner}(unittest.TestCase):\n${indented(method, "    ")}`;
  const added = MODULES.filter((each) => namesIn(test).has(each) && test.includes(`${each}.`))
    .filter((each) => !head.some((line) => new RegExp(`^(from .* )?import .*\\b${each}\\b`).test(line)))
    .map((each) => `import ${each}`);
  const future = head.filter((each) => each.includes("__future__"));
  const isImport = (each = ""): boolean => /^(import|from) /.test(each);
  const top = [...new Set([...future, ...added, ...head]), test].map((each, at, all) => {
    if (/^(def |class |async |@)/.test(each)) return `\n\n${each}\n\n`;
    return isImport(all[at - 1]) && !isImport(each) ? `\n${each}` : each;
  });
  return `${top
    .join("\n")
    .replace(/\n{4,}/g, "\n\n\n")
    .trim()}\n`;
}

export const writer: Writer = {
  literal,
  reaches: /^[\w.]+\(\.|^(tuple)?\[\[|^(?!set|frozenset)\w*\{\[/,
  length: (code) => `len(${code})`,
  lacks: (code, path) =>
    path.startsWith(".")
      ? { code: `dir(${code})`, holds: [stringify(path.slice(1)), false] }
      : { code, holds: [path.slice(1, -1), false] },
  declare: (name, value) => `${name} = ${value}`,
  skipUnless: (code, text) => `if ${code} != ${text}:\n    continue`,
  statements,
  importOf: ([module, name]) => `from ${module} import ${name}`,
  narrowed(statement, used) {
    const [, opening, names = ""] = /^((?:from \S+ )?import )\(?(.*?)\)?$/s.exec(statement) ?? [];
    if (!opening || /__future__|\*/.test(statement)) return opening && statement;
    const kept = names.split(",").filter((each) => used.has(/(\w+)[\w.]*\s*$/.exec(each)?.[1] ?? ""));
    return kept.length > 0 && !statement.includes("jit_probe")
      ? opening + kept.map((each) => each.trim()).join(", ")
      : "";
  },
  retitled: (opening, { name }) =>
    /def test/.test(opening) ? opening.replace(/def test\w*/, `def test_${name}`) : undefined,
  file,
  shell: {
    outputs: { exit: "result.returncode", stdout: "result.stdout", stderr: "result.stderr" },
    path: (folder, name) => `pathlib.Path(${folder}, ${stringify(name)})`,
    read: (path) => `${path}.read_text()`,
    json: (code) => `json.loads(${code})`,
    body(script, _, assertions, { path }) {
      const text = script.replaceAll('"$JIT_PYTHON"', '"$PYTHON"');
      return [
        `root = str(pathlib.Path(__file__).resolve().parents[${path.split("/").length - 1}])`,
        `script = ${text.includes('"""') ? stringify(text) : `r"""\n${text}\n"""`.replaceAll("\n", BREAK)}`,
        "with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as home:",
        "    env = {",
        '        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),',
        '        "PYTHONPATH": os.pathsep.join([root, *sys.path]),',
        ...(text === script ? [] : ['        "PYTHON": sys.executable,']),
        '        "HOME": home,\n        "TREE": root,\n    }',
        "    result = subprocess.run(",
        '        ["bash", "-c", script], cwd=work, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True\n    )',
        indented(assertions, "    "),
      ].join("\n");
    },
  },
};
