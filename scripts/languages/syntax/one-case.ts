// Cuts a probe down to one of its cases, with assertions in that case's place.

import { escapeRegExp } from "../../base/text.ts";
import { parseLiteral } from "../../model/literal.ts";
import { BREAK, type Draft, indented, type Line, namesIn, type Writer } from "../writer.ts";
import { neededBy } from "./needed.ts";
import { type Node, textOf } from "./nodes.ts";
import { parse } from "./parse.ts";

const HELPER = /(?<![\w.])(?:jit\w*\.)?(?:probe|cost|(call)|jit(?:Probe|Cost|(Call)))\(/;
const BLOCK = /^(Block|Body|Script|SourceFile)$/;
const FUNCTION = /^(ArrowFunction|LambdaExpression|Function(Expression|Declaration|Definition|Literal|Decl))$/;
const LIST = /^((Array|Tuple|Object|Dictionary)Expression|ArgList|Arguments|LiteralValue)$/;
const LOOP = /^for (?:await )?\(?(?:(?:const|let|var) )?(.+?) (?:of|in|:= range) /s;

/** A value in a table. */
interface Row {
  text: string;
  items?: Row[];
}
type Binding = [name: string, value: string];

function childrenOf(node?: Node | null): Node[] {
  const all: Node[] = [];
  for (let at = node?.firstChild; at; at = at.nextSibling) if (!/^[()[\]{},:;]$|Comment$/.test(at.name)) all.push(at);
  return all;
}

const unquoted = (text: string): string => text.replace(/^[rf]?(["'`])(.*)\1$/s, "$2").replace(/\\(["'\\])/g, "$1");

/** What the label holds where the expression has variables, if the expression can give that label. */
function blanksIn(expression: string, label: string): string[] | undefined {
  const isPlain = /^("(\\.|[^"\\])*"|'(\\.|[^'\\])*')$/.test(expression);
  const template = /^(?:fmt\.Sprintf\()?f?(["'`])((?:\\.|(?!\1).)*)\1(.?)/s.exec(expression);
  const text = unquoted(template?.[2] ?? "");
  const fixed = isPlain ? [text] : [...text.split(/\$?\{.*?\}|%[a-z]/), ...(template?.[3] === "" ? [] : [""])];
  return new RegExp(`^${fixed.map(escapeRegExp).join("(.*)")}$`, "s").exec(label)?.slice(1);
}

function bound(pattern: string, row: Row): Binding[] {
  const names = parseLiteral(/^[[(]/.test(pattern) ? pattern : `[${pattern}]`)?.fields;
  if (!row.items || !names || /^[\w$]+$|^\{/.test(pattern)) return [[pattern, row.text]];
  return [...names].flatMap(([key, name], at) => {
    const [own = "", preset] = key.startsWith(".") ? [key.slice(1), name] : name.split(" = ");
    const item = row.items?.[at] ?? (preset && { text: preset });
    return item ? bound(own.replace(/(?<=^\w+)[: ].*/s, ""), item) : [];
  });
}

/** How well the values of a row match the blanks of a label. */
function likeness(values: string[], blanks: string[]): number {
  const loose = (text: string): string => text.replace(/["'`\s]/g, "");
  const scores = values.flatMap((value) =>
    [value, ...(value.match(/"[^"]*"|'[^']*'|-?[\d.]+/g) ?? [])].map((part, at) => {
      const isSame = blanks.some((blank) => unquoted(blank) === unquoted(part));
      const score = isSame ? 3 : blanks.some((blank) => loose(blank) === loose(part)) ? 2 : 0;
      return at === 0 ? score * 100 : score + (blanks.join().includes(unquoted(part)) ? part.length / 100 : 0);
    }),
  );
  return scores.reduce((sum, each) => sum + each, 0);
}

/** `assertionsOf` gets the case's call, with its function and arguments where it is one of a sweep. */
export async function oneCase(
  { file, code: source }: { file: string; code: string },
  writer: Writer,
  draft: Draft,
  assertionsOf: (made: Line, callee?: string) => string[] | undefined,
): Promise<string | undefined> {
  const nodes: Node[] = [];
  (await parse(file, source))?.tree.iterate({ enter: ({ node }) => void nodes.push(node) });
  let code = source;
  for (const { from, to } of nodes.filter(({ name }) => name.endsWith("String")))
    code = code.slice(0, from) + code.slice(from, to).replaceAll("\n", BREAK) + code.slice(to);
  const text = (node?: Node, to: number | undefined = node?.to): string => {
    const margin = /^[ \t]*/.exec(code.slice(code.lastIndexOf("\n", node?.from) + 1))?.[0];
    return node ? code.slice(node.from, to).replaceAll(`\n${margin}`, "\n").trim() : "";
  };
  const calls = nodes.filter(({ name }) => /^CallExpr/.test(name));

  const rowOf = (node: Node): Row => ({
    text: text(node),
    items: LIST.test(node.name) ? childrenOf(node).map(rowOf) : undefined,
  });
  const pair = (...items: Row[]): Row => ({ text: `[${items.map((each) => each.text).join(", ")}]`, items });
  const rowsOf = (table?: Node | null): Row[] | undefined => {
    if (!table) return undefined;
    const [whole, parts] = [text(table), childrenOf(table)];
    if (table.name === "VariableName") {
      const name = nodes.findLast(
        (each) =>
          each.to < table.from &&
          !each.firstChild &&
          text(each) === whole &&
          /^ :?= /.test(code.slice(each.to, each.to + 4)),
      );
      return rowsOf(name?.nextSibling?.nextSibling);
    }
    if (/^(Object\.entries|enumerate)\(|\.items\(\)$/.test(whole)) {
      const rows = rowsOf(whole.endsWith("()") ? parts[0]?.firstChild : childrenOf(parts[1])[0]);
      return whole.startsWith("enumerate") ? rows?.map((row, at) => pair({ text: `${at}` }, row)) : rows;
    }
    if (table.name === "TypedLiteral")
      return childrenOf(parts[1]).map((element, at) => {
        const [value = "", key = `${at}`] = childrenOf(element)
          .map((each) => text(each))
          .reverse();
        return pair(
          { text: key },
          { text: value.startsWith("{") ? text(parts[0]).replace(/^.*?\]/, "") + value : value },
        );
      });
    if (table.name === "DictionaryExpression")
      return parts.flatMap((key, at) => (at % 2 ? [] : pair(rowOf(key), rowOf(parts[at + 1] ?? key))));
    if (table.name !== "ObjectExpression") return rowOf(table).items;
    return parts.map((each) =>
      pair({ text: JSON.stringify(unquoted(text(childrenOf(each)[0]))) }, rowOf(each.lastChild ?? each)),
    );
  };
  /** Each way in which a loop, or a function of the script, gives values to its names. */
  const choicesOf = (node: Node): Binding[][] | undefined => {
    const parts = childrenOf(node);
    if (node.name === "ForStatement") {
      const table = /Spec|Clause/.test(parts.at(-2)?.name ?? "") ? childrenOf(parts.at(-2)).at(-1) : parts.at(-2);
      return rowsOf(table)?.map((row) => bound(LOOP.exec(text(node))?.[1] ?? "", row));
    }
    const pattern = FUNCTION.test(node.name) && text(parts.find(({ name }) => name.startsWith("Param")));
    if (!pattern) return undefined;
    const callee = node.parent?.prevSibling ?? undefined;
    const name = text(
      parts.find((each) => /^(Variable|DefName)/.test(each.name)) ?? node.prevSibling?.prevSibling ?? undefined,
    );
    const rows = /\.(forEach|map)$/.test(text(callee))
      ? rowsOf(callee?.firstChild)?.map((row) => pair(row))
      : calls.filter((each) => textOf(each.firstChild, code) === name).map((each) => rowOf(each.lastChild ?? each));
    return rows?.map((row) => bound(pattern.startsWith("(") ? pattern : `(${pattern})`, row));
  };

  const label = draft.title;
  const [site] = calls
    .flatMap((node) => {
      const helper = HELPER.exec(`${text(childrenOf(node)[0])}(`);
      const [name, run, ...args] = childrenOf(node.lastChild);
      const isSweep = Boolean(helper?.[1] ?? helper?.[2]);
      const blanks = helper?.index === 0 && blanksIn(text(name), isSweep ? label.replace(/\(.*/s, "") : label);
      if (!blanks || !run) return [];
      const given = args[0] ? text(args[0], args.at(-1)?.to) : "";
      let score = blanks.length === 0 ? 1000 : (label.length - blanks.join("").length) / 10;
      if (isSweep) blanks.push(...(parseLiteral(label.slice(label.indexOf("(")))?.fields.values() ?? []));
      score += likeness(
        args.map((each) => text(each)),
        blanks,
      );
      const shown = namesIn(`${text(name)} ${given}`);
      const bindings = new Map<string, Binding[]>();
      for (let at = node.parent; at; at = at.parent) {
        const scoreOf = (choice: Binding[]): number =>
          likeness(
            choice.flatMap(([key, value]) => ([...namesIn(key)].some((each) => shown.has(each)) ? value : [])),
            blanks,
          );
        const best = choicesOf(at)?.sort((one, other) => scoreOf(other) - scoreOf(one))[0];
        if (best) bindings.set(`${at.name} ${at.from}`, best);
        score += scoreOf(best ?? []);
      }
      return { node, name: text(name), run, given, isSweep, score, bindings };
    })
    .sort((one, other) => other.score - one.score);
  if (!site) return undefined;

  const callee = /^[\w$.]+$/.test(text(site.run)) ? text(site.run) : "run";
  const named = callee === text(site.run) ? [] : [writer.declare(callee, text(site.run))];
  const made = (!site.isSweep && inlined(site.run, text)) || { code: `${callee}(${site.given})`, before: named };
  let body = assertionsOf(made, site.isSweep ? callee : undefined)?.join("\n");
  if (body === undefined) return undefined;

  const isCase = (statement: string): boolean => HELPER.test(statement);
  let [inner, isTest]: [Node | undefined, boolean] = [undefined, false];
  for (let at = site.node; at.parent; at = at.parent) {
    const declared = site.bindings.get(`${at.name} ${at.from}`)?.map((each) => writer.declare(...each));
    body = [...neededBy(body, declared ?? [], [], isCase), body].join("\n");
    if (!BLOCK.test(at.parent.name)) continue;
    const opening = inner ? text(at, inner.from + 1) : "";
    const retitled = writer.retitled?.(opening, draft);
    // A table that is computed cannot be read, so its loop stays.
    const staysLoop = at.name === "ForStatement" && !declared && !site.isSweep;
    if (staysLoop) body = `${writer.skipUnless(site.name, JSON.stringify(label))}\n${body}`;
    if (inner && (retitled || staysLoop || /^((async )?with|class|describe)\b/m.test(opening))) {
      const [isBraced, step] = [opening.endsWith("{"), /\n\t/.test(code) ? "\t" : "  "];
      const closing = isBraced ? `\n${code.slice(inner.to - 1, at.to)}` : "";
      const isAsync: boolean = isBraced && namesIn(body).has("await");
      const first: string = retitled?.replace(/(?<=", )(?=\(|function)/, isAsync ? "async " : "") ?? opening;
      body = `${first}\n${indented(body, isBraced ? step : "    ")}${closing}`;
    }
    isTest ||= Boolean(retitled);
    inner = at.parent;
    const [before = [], after = []] = [true, false].map((isEarlier) =>
      childrenOf(inner).flatMap((each) =>
        each.from !== at.from && each.from < at.from === isEarlier ? text(each) : [],
      ),
    );
    const imports = [...before, ...after].filter((each) => writer.narrowed(each, new Set(), draft) !== undefined);
    const others = (list: string[]): string[] => list.filter((each) => !imports.includes(each));
    const needed = neededBy(body, others(before), others(after), isCase);
    const used = namesIn([...needed, body].join("\n"));
    const head = [...before, ...after].flatMap(
      (each) => writer.narrowed(each, used, draft) ?? (needed.includes(each) ? each : ""),
    );
    if (!inner.parent) return writer.file(draft, head.filter(Boolean), body, isTest);
    body = [...head.filter(Boolean), body].join("\n");
  }
  return undefined;
}

/** A function's statements and its result, unless it returns from several places. */
function inlined(run: Node, text: (node?: Node) => string): Line | undefined {
  const body = childrenOf(run).at(-1);
  if (!body || !FUNCTION.test(run.name)) return undefined;
  const awaits = text(run).startsWith("async") || undefined;
  if (body.name !== "Block") return { code: text(body).replace(/^await (?=[\w.]+\([^()]*\)$)/, ""), awaits };
  const before = childrenOf(body).map((each) => text(each).replace(/return nil, err$/gm, "t.Fatal(err)"));
  const [, code, noError] = /^return (.*?)(, nil)?;?$/s.exec(before.pop() ?? "") ?? [];
  if (!code || before.some((each) => /^(if|for|while|try|switch)\b.*\breturn\b/s.test(each))) return undefined;
  if (run.name !== "FunctionLiteral")
    return { code, before, awaits: awaits && /\)$/.test(code) && !code.includes("await ") };
  const [, value, error] = /^([\w.]+), (\w+)$/.exec(code) ?? [];
  return value
    ? { code: `func() (any, error) { return ${value}, ${error} }()`, before, awaits: true }
    : { code, before, awaits: !noError };
}
