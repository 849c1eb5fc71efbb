// Writes tests for Go.

import { posix } from "node:path";
import { BREAK, type Draft, indented, type Line, namesIn, type Writer } from "../writer.ts";

const PACKAGES = ["fmt", "os", "os/exec", "path/filepath", "strings", "testing"];
const { stringify } = JSON;

const literal = (text: string): string | undefined =>
  /^("(\\.|[^"\\])*"|-?\d[\d.e+-]*|true|false|nil)$/.test(text) ? text : undefined;

const failIf = (condition: string, report: string): string => `if ${condition} {\n\tt.${report}\n}`;

function statements({ code, before = [], awaits, name, gives, isWorded, holds, exists }: Line): string[] | undefined {
  if (holds) {
    const report = `Errorf("got %q, want it ${holds[1] ? "with" : "without"} %q", got, ${holds[0]})`;
    return [failIf(`got := ${code}; ${holds[1] ? "!" : ""}strings.Contains(got, ${holds[0]})`, report)];
  }
  if (exists !== undefined)
    return [
      failIf(
        `_, err := os.Stat(${code}); err ${exists ? "!=" : "=="} nil`,
        exists ? "Error(err)" : `Error(${code}, "exists")`,
      ),
    ];
  if (gives?.text.startsWith("panic: ") && gives.status === "error")
    return [
      `defer func() {\n${indented(failIf("recover() == nil", 'Error("want a panic")'), "\t")}\n}()`,
      ...before,
      code,
    ];
  if (gives?.status === "error") {
    const [other, want] = isWorded ? [` || err.Error() != ${stringify(gives.text)}`, gives.text] : ["", "an error"];
    const report = `Errorf("got %v, want %s", err, ${stringify(want)})`;
    return [...before, failIf(`${awaits ? "_, " : ""}err := ${code}; err == nil${other}`, report)];
  }
  const made = awaits ? [`${name ?? "result"}, err := ${code}`, failIf("err != nil", "Fatal(err)")] : [];
  if (!gives && !name)
    return [...before, awaits ? failIf(`_, err := ${code}; err != nil`, "Fatal(err)") : `_ = ${code}`];
  if (!gives) return [...before, ...(awaits ? made : [`${name} := ${code}`])];
  const want = literal(gives.text);
  const report = `Errorf("got %#v, want %#v", got, ${want})`;
  return want ? [...before, ...made, failIf(`got := ${awaits ? "result" : code}; got != ${want}`, report)] : undefined;
}

function file({ name, neighbour }: Draft, head: string[], body: string): string {
  const title = name.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase());
  const rest = head.filter((each) => !/^(import|package)\b/.test(each));
  const code = [...rest, `func Test${title}(t *testing.T) {\n${indented(body, "\t")}\n}`].join("\n\n");
  const given = head.flatMap((each) => (each.startsWith("import") ? (each.match(/([\w.]+ )?"[^"]+"/g) ?? []) : []));
  const added = PACKAGES.filter((each) => namesIn(code).has(posix.basename(each))).map((each) => stringify(each));
  const imports = [...new Set([...added, ...given])].sort();
  const groups = [false, true].map((isOwn) => imports.filter((each) => /"[^/]*\./.test(each) === isOwn).join("\n"));
  // A program's case sees only what is exported, and may import the package that its test lies in.
  const clause = head.find((each) => /^package (?!main$)/.test(each));
  const own = clause ?? `package ${/^package (\w+?)(_test)?$/m.exec(neighbour)?.[1] ?? "main"}_test`;
  return `${own}\n\nimport (\n${indented(groups.filter(Boolean).join("\n\n"), "\t")}\n)\n\n${code}\n`;
}

export const writer: Writer = {
  literal,
  reaches: /^\w*\{[.[]|^\[\[/,
  length: (code) => `len(${code})`,
  declare: (name, value) => `${name} := ${value}`,
  skipUnless: (code, text) => `if ${code} != ${text} {\n\tcontinue\n}`,
  statements,
  narrowed(statement, used) {
    if (statement.startsWith("package ")) return statement;
    if (!/^import\b/.test(statement)) return undefined;
    const kept = [...statement.slice("import".length).matchAll(/(?:([\w.]+) )?"([^"]+?)(?:[/.]v\d+)?"/g)].filter(
      ([, alias, path = ""]) => /^[_.]$/.test(alias ?? "") || used.has(alias ?? /\w*$/.exec(path)?.[0] ?? ""),
    );
    return `import (${kept.map(([spec]) => spec).join("\n")})`;
  },
  file,
  shell: {
    outputs: { exit: "cmd.ProcessState.ExitCode()", stdout: "stdout.String()", stderr: "stderr.String()" },
    path: (folder, name) => `filepath.Join(${folder}, ${stringify(name)})`,
    read: (path) => `read(${path})`,
    body: (script, programs, assertions, { path }) =>
      [
        `root, _ := filepath.Abs(${stringify(posix.relative(posix.dirname(path), ".") || ".")})`,
        "bin, work, home := t.TempDir(), t.TempDir(), t.TempDir()",
        ...programs.map(({ name, shown }) =>
          failIf(
            `out, err := exec.Command("go", "build", "-C", filepath.Join(root, ${stringify(shown)}), "-buildvcs=false", "-o", filepath.Join(bin, "${name}")).CombinedOutput(); err != nil`,
            "Fatal(err, string(out))",
          ),
        ),
        `cmd := exec.Command("bash", "-c", ${script.includes("`") ? stringify(script) : `\`${script.replaceAll("\n", BREAK)}\``})`,
        'cmd.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + home, "TREE=" + root}',
        "var stdout, stderr strings.Builder",
        "cmd.Dir, cmd.Stdout, cmd.Stderr = work, &stdout, &stderr",
        failIf("err := cmd.Run(); cmd.ProcessState == nil", "Fatal(err)"),
        ...(assertions.includes(":= read(")
          ? ["read := func(path string) string {\n\tcontent, _ := os.ReadFile(path)\n\treturn string(content)\n}"]
          : []),
        assertions,
      ].join("\n"),
  },
};
