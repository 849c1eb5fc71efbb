// Recording and replay in JavaScript and TypeScript. The change is made to the source, so it works under any loader.

import { posix } from "node:path";
import { atTop } from "../conventions.ts";
import { type Replayer, type TestDraft, withoutStrings } from "../replay.ts";
import { above } from "../syntax/nodes.ts";
import { asset } from "./runners/common.ts";

const RECORDER = "globalThis.process?.jitReview";
const DECLARED =
  /^(export (default )?)?(?:async |abstract )?(?:function[ *]+|class |const |let |var )(?!enum |extends )([\w$]+)/gm;

function watched(path: string, source: string): string {
  const file = JSON.stringify(path);
  let code = atTop(source, "// @ts-nocheck");
  if (!/^export[ {]/m.test(code))
    return `${code}\n;try { module.exports = ${RECORDER}.watchExports(module.exports, ${file}); } catch {}\n`;
  const unnamed = /^export default (?!interface |(?:async |abstract )?(?:function[ *]+|class )(?!extends )[\w$])/m;
  if (unnamed.test(code)) code = `${code.replace(unnamed, "let jitDefault = ")}\nexport { jitDefault as default };`;
  const listed = [...code.matchAll(/^export ?\{([^}]*)\}(?!\s*from)/gm)]
    .flatMap(([, names = ""]) => names.split(","))
    .map((each) => each.trim().split(/\s+as\s+/));
  const footer = new Set<string>();
  code = code.replace(DECLARED, (declaration, isExported, isDefault, local) => {
    const name = isDefault ? "default" : isExported ? local : listed.find(([own]) => own === local)?.at(-1);
    if (!name || name.startsWith("_")) return declaration;
    footer.add(`;try { ${local} = ${RECORDER}.watch(${local}, ${file}, "${name}"); } catch {}`);
    return declaration.replace("const ", "let ");
  });
  return [code, ...footer, ""].join("\n");
}

/** For each runner that has no global for it: the name of its test function, and where that comes from. */
const TEST_IMPORTS: Record<string, [name: string, from: string]> = {
  "node:test": ["{ test }", "node:test"],
  vitest: ["{ test }", "vitest"],
  "node-tap": ["{ test }", "tap"],
  tape: ["test", "tape"],
  ava: ["test", "ava"],
  uvu: ["{ test }", "uvu"],
};

function test({ title, path, runner, neighbour, imports, lines }: TestDraft): string | undefined {
  const isModule = /^import[ {]/m.test(neighbour);
  const load = (names: string, from: string): string =>
    isModule ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`;
  const ending = /from ["']\.[^"']*?(\.[cm]?[jt]sx?)?["']/.exec(neighbour)?.[1] ?? "";
  const specifier = (file: string): string =>
    `./${posix.relative(posix.dirname(path), file)}`
      .replace(/^\.\/\.\./, "..")
      .replace(/\.([cm]?)tsx?$/, (own, kind) => (ending.includes("ts") ? own : ending && `.${kind}js`));
  const names = (name: string, local: string): string =>
    name === local ? `{ ${name} }` : name && !isModule ? `{ ${name}: ${local} }` : local;
  const body = lines.map(({ code, awaits, name, gives }) => {
    const value = awaits ? `await ${code}` : code;
    if (gives === undefined) return `${name ? `const ${name} = ` : ""}${value};`;
    if (gives.status === "error")
      return `await assert.rejects(async () => ${code}, { name: ${JSON.stringify(gives.text.split(":")[0])} });`;
    const [, items, own] = /^Iterator\.from\((.*)\)$|^<object (".*")>$/.exec(gives.text) ?? [];
    const expected = items ?? own ?? gives.text;
    if (withoutStrings(expected).includes("<")) return undefined;
    if (!items) return `assert.deepStrictEqual(${own ? `String(${value})` : value}, ${expected});`;
    return `{ const items = []; for await (const item of ${value}) items.push(item); assert.deepStrictEqual(items, ${items}); }`;
  });
  if (body.includes(undefined)) return undefined;
  const own = TEST_IMPORTS[runner];
  // These runners fail a test that makes none of their own assertions, or say nothing of it.
  const counts = /^(ava|tape|node-tap)$/.test(runner);
  return [
    load("assert", "node:assert"),
    ...(own ? [load(...own)] : []),
    ...imports.map(([file, name, local]) => load(names(name, local), specifier(file))),
    "",
    `${own ? "test" : "it"}(${JSON.stringify(title)}, async (${counts ? "t" : ""}) => {`,
    ...[...body, ...(counts ? ["t.pass();"] : [])].map((line) => `  ${line}`),
    `});\n${runner === "uvu" ? "test.run();\n" : ""}`,
  ].join("\n");
}

export const replay: Replayer = {
  truths: ["true", "false"],
  nothing: "null",
  env: (base) => ({
    NODE_OPTIONS: `${base.NODE_OPTIONS ?? ""} --require ${JSON.stringify(asset("calls.cjs"))}`.trim(),
  }),
  watched,
  mark: (node, _, place) =>
    node.name === "Block" && above(node, /Function|Method|^Property$/)
      ? [node.from + 1, `${RECORDER}?.mark(${JSON.stringify(place)});`]
      : undefined,
  script: (request) => ({
    file: "replay.cjs",
    code: `require(process.env.JIT_REVIEW_REPLAYER)(JSON.parse(${JSON.stringify(request)}));\n`,
  }),
  quickRun: (modules) => (modules.every((path) => /\.[cm]?js$/.test(path)) ? "node" : undefined),
  test,
};
