// Writes tests for the JavaScript runners.

import { posix } from "node:path";
import { BREAK, type Draft, indented, type Line, namesIn, rewritten, type Writer, withoutStrings } from "../writer.ts";

/** For each runner that has no global for it: the name of its test function, and where that comes from. */
const TEST_IMPORTS: Record<string, [name: string, from: string]> = {
  "node:test": ["{ test }", "node:test"],
  vitest: ["{ test }", "vitest"],
  "node-tap": ["{ test }", "tap"],
  tape: ["test", "tape"],
  ava: ["test", "ava"],
  uvu: ["{ test }", "uvu"],
};
const BUILT_IN = [
  ["assert", "node:assert"],
  ["{ spawnSync }", "node:child_process"],
  ["{ existsSync, mkdtempSync, readFileSync, rmSync }", "node:fs"],
  ["{ tmpdir }", "node:os"],
  ["{ delimiter, join }", "node:path"],
  ["{ fileURLToPath }", "node:url"],
] as const;
const IMPORT =
  /^import (?!type )(.*?)\s*from\s*["'](.*)["'];?$|^(?:const|let|var) ([^=]*?) = require\(["']([^"']*)["']\);?$/s;
const { stringify } = JSON;

const isModule = ({ neighbour }: Draft): boolean => /^import[ {]/m.test(neighbour);

function load(names: string, from: string, draft: Draft): string {
  if (isModule(draft)) return `import ${names.replaceAll(": ", " as ")} from "${from}";`;
  return `const ${names.replace("* as ", "").replaceAll(" as ", ": ")} = require("${from}");`;
}

function specifier(file: string, { path, neighbour, from }: Draft): string {
  const ending = /from ["']\.[^"']*?(\.[cm]?[jt]sx?)?["']/.exec(neighbour)?.[1] ?? "";
  return `./${posix.relative(posix.dirname(path), posix.join(from, file))}`
    .replace(/^\.\/\.\./, "..")
    .replace(/\.([cm]?)tsx?$/, (own, kind) => (ending.includes("ts") ? own : ending && `.${kind}js`));
}

function narrowed(statement: string, used: Set<string>, draft: Draft): string | undefined {
  const [, names, from] = IMPORT.exec(statement)?.filter(Boolean) ?? [];
  if (!names || !from) return undefined;
  const [whole, listed] = [names.replace(/\{.*\}/s, ""), /\{(.*)\}/s.exec(names)?.[1] ?? ""].map((list) =>
    list.split(",").flatMap((each) => (used.has(/[\w$]*$/.exec(each.trim())?.[0] ?? "") ? each.trim() : [])),
  ) as [string[], string[]];
  const kept = [...whole, ...(listed.length > 0 ? [`{ ${listed.join(", ")} }`] : [])].join(", ");
  return kept && !from.includes("jit-probe") ? load(kept, from, draft) : "";
}

function literal(text: string): string | undefined {
  const code = rewritten(text, {}, { "Set {": ["new Set([", "])"], "Buffer [": ["Buffer.from([", "])"] })
    .replace(/^Date\((.*)\)$/, 'new Date("$1")')
    .replace(
      /^Map \{(.*)\}$/,
      (_, all) => `new Map([${all && `[${all.replace(/, (?=("[^"]*"|\d+) => )/g, "], [")}]`}])`,
    )
    .replace(/(?<=^new Map.*\[("[^"]*"|\d+)) =>/g, ",");
  const unwritten = /<|=>|\[(function|cycle|too deep|null prototype)\]|\w [[{]|(?<!new |\.)\b[A-Z]\w*[(:] ?(?<!: )/;
  return unwritten.test(withoutStrings(code)) ? undefined : code;
}

function statements({ code, before = [], awaits, name, gives, isWorded, holds, exists }: Line): string[] | undefined {
  const dotted = code.replace(/(?<=^JSON\.parse.*)\["([A-Za-z_]\w*)"\]/g, ".$1");
  const value = awaits ? `await ${dotted}` : dotted;
  if (gives?.status === "error") {
    const [, kind = "", message, id] = /^([^:]*)(?:: (.*?)(?: \[(\w+)\])?)?$/s.exec(gives.text) ?? [];
    const fields = Object.entries({ name: kind, ...(isWorded && { message, code: id }) }).filter(([, each]) => each);
    const run = before.length > 0 ? `{\n${indented([...before, `${value};`].join("\n"), "  ")}\n}` : code;
    const error = `{ ${fields.map(([key, each]) => `${key}: ${stringify(each)}`).join(", ")} }`;
    return [`${awaits ? "await assert.rejects(async " : "assert.throws("}() => ${run}, ${error});`];
  }
  const [subject, is] = holds ? [`${code}.includes(${holds[0]})`, holds[1]] : [`existsSync(${code})`, exists];
  if (is !== undefined) return [`assert.ok(${is ? "" : "!"}${subject}${holds ? `, ${code}` : ""});`];
  if (!gives) return [...before, `${name ? `const ${name} = ` : ""}${value};`];
  const [, items, own] = /^(?:Iterator\.from\(|Generator )(\[.*\])\)?$|^<object (".*")>$/.exec(gives.text) ?? [];
  const expected = literal(items ?? own ?? gives.text);
  if (!expected) return undefined;
  const gather = items ? ["const items = [];", `for await (const item of ${value}) items.push(item);`] : [];
  const equal = /^[[{/]|^new |^Buffer/.test(expected) ? "deepStrictEqual" : "strictEqual";
  const all = [...gather, `assert.${equal}(${items ? "items" : own ? `String(${value})` : value}, ${expected});`];
  return [...before, ...(items ? [`{\n${indented(all.join("\n"), "  ")}\n}`] : all)];
}

function file(draft: Draft, head: string[], body: string, isTest?: boolean): string {
  const { runner, title } = draft;
  const own = TEST_IMPORTS[runner];
  const imports = head.filter((each) => IMPORT.test(each) || each.startsWith("import "));
  const rest = head.filter((each) => !imports.includes(each));
  const inside = !isTest && rest.some((each) => /^[^\n{]*(\{[^\n]*\} = )?await /.test(each)) ? rest.splice(0) : [];
  // These runners fail a test that makes none of their own assertions, or say nothing of it.
  const counts = /^(ava|tape|node-tap)$/.test(runner);
  const all = indented([...inside, body, ...(counts ? ["t.pass();"] : [])].join("\n"), "  ");
  const opening = `${stringify(title)}, ${counts || namesIn(all).has("await") ? "async " : ""}(${counts ? "t" : ""})`;
  const test = isTest ? body : `${own ? "test" : "it"}(${opening} => {\n${all}\n});`;
  const used = namesIn([...rest, test].join("\n"));
  for (const name of namesIn(imports.join("\n"))) used.delete(name);
  for (const [, name = ""] of [...rest, test].join("\n").matchAll(/(?:const|function) (\w+)/g)) used.delete(name);
  const added = [...BUILT_IN, ...(own ? [own] : [])].map(([names, from]) =>
    narrowed(load(names, from, draft), used, draft),
  );
  return `${[[...added, ...imports].filter(Boolean).join("\n"), rest.join("\n"), test, runner === "uvu" && "test.run();"].filter(Boolean).join("\n\n")}\n`.replace(
    /(?<=(?:from |import[ (]|require\(|mock\()["'])\.\.?(\/[^"']*)?(?=["'])/g,
    (path) => specifier(path, draft),
  );
}

export const writer: Writer = {
  literal,
  reaches: /^(?!Map |Set )[\w$ ]*\{[.[]|^(\w*Array |Buffer )?\[[.[]/,
  length: (code) => `${code}.length`,
  lacks: (code, path) => ({ code: code + path, gives: { status: "value", text: "undefined" } }),
  declare: (name, value) => `const ${name} = ${value};`,
  skipUnless: (code, text) => `if (${code} !== ${text}) continue;`,
  statements,
  importOf: ([from, name, local], draft) =>
    load(
      name === local ? `{ ${name} }` : name && !isModule(draft) ? `{ ${name}: ${local} }` : local,
      `./${from}`,
      draft,
    ),
  narrowed,
  retitled: (opening, { title }) =>
    /^(await )?(test|it)\(/.test(opening) ? opening.replace(/(["'`]).*?\1/, () => stringify(title)) : undefined,
  file,
  shell: {
    outputs: { exit: "result.status", stdout: "result.stdout", stderr: "result.stderr" },
    path: (folder, name) => `join(${folder}, ${stringify(name)})`,
    read: (path) => `readFileSync(${path}, "utf8")`,
    json: (code) => `JSON.parse(${code})`,
    body(script, _, assertions, draft) {
      const up = stringify(posix.relative(posix.dirname(draft.path), ".") || ".");
      return [
        `const root = ${isModule(draft) ? `fileURLToPath(new URL(${up}, import.meta.url))` : `join(__dirname, ${up})`};`,
        `const script = \`${`\n${script}\n`.replace(/[\\`]|\$\{/g, "\\$&").replaceAll("\n", BREAK)}\`;`,
        'const work = mkdtempSync(join(tmpdir(), "work-"));',
        'const home = mkdtempSync(join(tmpdir(), "home-"));',
        "try {",
        '  const PATH = join(root, "node_modules/.bin") + delimiter + process.env.PATH;',
        "  const env = { PATH, HOME: home, TREE: root };",
        '  const result = spawnSync("bash", ["-c", script], { cwd: work, env, stdio: ["ignore"], encoding: "utf8" });',
        indented(assertions, "  "),
        "} finally {",
        "  for (const folder of [work, home]) rmSync(folder, { recursive: true, force: true });",
        "}",
      ].join("\n");
    },
  },
};
