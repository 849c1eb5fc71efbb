// Recording and replay in JavaScript and TypeScript. The change is made to the source, so it works under any loader.

import { atTop } from "../conventions.ts";
import type { Replayer } from "../replay.ts";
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
};
