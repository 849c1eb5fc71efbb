// Reads a YAML file that an agent wrote, and ties each problem in it to a line.

import {
  Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  parseAllDocuments,
  visit,
} from "yaml";
import type * as z from "zod";
import { Stop } from "../base/stop.ts";
import { clip } from "../base/text.ts";

const MAX_DEPTH = 24;
const MAX_TOKENS = 40_000;
const PROBLEMS_ROOM = 6500;
/** YAML ends unquoted text at ` #`. Prose can take the rest of its line back unharmed; in code that would be a guess. */
const PROSE = ["intent", "invariants", "risk", "untestable", "change", "cause", "question", "quote"];
const CODE = ["find", "replace", "code", "name"];

export type Path = readonly PropertyKey[];

export class YamlInput {
  /** Every scalar is text, so `find: 100` and `replace: true` mean what they say. */
  readonly value: unknown;
  private readonly name: string;
  private readonly hint: string;
  private readonly lines = new LineCounter();
  private readonly document: Document;
  private readonly problems: { line: number; message: string }[] = [];

  /** Keys are put in lower case, except the top ones under `namesOnTop`, which the user chose. */
  constructor(name: string, text: string, hint: string, namesOnTop: boolean = false) {
    this.name = name;
    this.hint = hint;
    this.refuseExcess(text);
    this.document = this.parse(text);
    this.lowerKeys(namesOnTop);
    this.keepCutText(text);
    this.finish();
    try {
      this.value = this.document.toJS();
    } catch (error) {
      this.problem([], (error as Error).message);
      this.finish();
    }
  }

  problem(path: Path, message: string): void {
    const field = path
      .filter((key) => typeof key === "string")
      .slice(-2)
      .join(".");
    this.problems.push({ line: this.lineOf(path), message: field ? `${field}: ${message}` : message });
  }

  /** Parses the whole value, and notes each problem. */
  check<T>(schema: z.ZodType<T>): T | undefined {
    const result = schema.safeParse(this.value, { error: plainWords });
    for (const issue of result.error?.issues ?? []) {
      if (issue.code !== "unrecognized_keys") this.problem(issue.path, issue.message);
      else
        for (const key of issue.keys)
          this.problem([...issue.path, key], "is not a known field; check its spelling and indentation");
    }
    return result.data;
  }

  /** Stops with all the problems noted, if there are any. */
  finish(): void {
    if (this.problems.length === 0) return;
    const problems = this.problems.toSorted((a, b) => a.line - b.line);
    const listed = problems.map(({ line, message }) => `  ${this.name}:${line}: ${clip(message, 1500)}`).join("\n");
    throw new Stop("badInput", {
      code: `invalid-${this.name.replace(".yaml", "")}`,
      message: `${this.name} has ${problems.length === 1 ? "a problem" : `${problems.length} problems`}:\n${clip(listed, PROBLEMS_ROOM)}`,
      hint: this.hint,
      problems,
    });
  }

  private problemAt(offset: number | undefined, message: string): void {
    this.problems.push({ line: this.lines.linePos(offset ?? 0).line, message });
  }

  private parse(text: string): Document {
    const options = { schema: "failsafe", lineCounter: this.lines, prettyErrors: false, logLevel: "silent" } as const;
    const documents = parseAllDocuments(text, options);
    const fence = text.search(/^\uFEFF?(```|~~~)/m);
    if (fence >= 0) {
      this.problemAt(fence, "this is a Markdown fence. The file must hold only the YAML from inside it");
      this.finish();
    }
    for (const error of documents.flatMap(({ errors }) => errors)) {
      const advice = /Nested mappings|Implicit|Plain value|Unexpected scalar/.test(error.message)
        ? ". Quote text that holds `: ` or starts with a symbol, or use a `|` block"
        : "";
      this.problemAt(error.pos[0], error.message + advice);
    }
    const [first, ...others] = documents.filter(({ contents }) => !(isScalar(contents) && contents.value === ""));
    for (const { range } of others)
      this.problemAt(range[0], "a second YAML document starts here. Remove the `---` or `...`, and join the two");
    this.finish();
    return first ?? new Document();
  }

  private lowerKeys(namesOnTop: boolean): void {
    visit(this.document, {
      Map: (_, map) => {
        const seen = new Set<unknown>();
        for (const { key: written } of map.items) {
          const key = isAlias(written) ? written.resolve(this.document) : written;
          if (!isScalar(key) || !isNode(written)) continue;
          if (!(namesOnTop && map === this.document.contents)) key.value = String(key.value).toLowerCase();
          if (seen.has(key.value)) this.problemAt(written.range?.[0], `${key.value} is given twice. Keep one`);
          seen.add(key.value);
        }
      },
    });
  }

  /** A `#` that two spaces set apart from the text always starts a comment. */
  private keepCutText(text: string): void {
    visit(this.document, {
      Scalar: (role, scalar, above) => {
        if (role === "key" || scalar.type !== "PLAIN" || !scalar.range) return;
        const value = String(scalar.value);
        const [, end] = scalar.range;
        const [rest] = (value ? /^ #.*/ : /^ ?#\S.*/).exec(text.slice(end)) ?? [];
        if (!rest) return;
        const field = String(above.findLast(isPair)?.key);
        const inString = [...`"'\``].some((mark) => value.split(mark).length % 2 === 0 && rest.includes(mark));
        if (PROSE.includes(field)) scalar.value = (value + rest).trim();
        else if (CODE.includes(field) && (/^ ?#\S/.test(rest) || inString))
          this.problemAt(
            end,
            `${field}: YAML cuts the text off at \` #\`. Quote it, or put two spaces before a comment`,
          );
      },
    });
  }

  /** The line of the deepest node on the path that exists. */
  private lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const key of path) {
      // A mutant of one edit is checked as a list of one.
      if (isMap(node) && typeof key === "number") continue;
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) break;
      offset = marker.range?.[0] ?? offset;
    }
    return Math.max(1, this.lines.linePos(offset).line);
  }

  /** The lexer and parser do not recurse, so they can measure a file that building the document would choke on. */
  private refuseExcess(text: string): void {
    const parser = new Parser();
    let tokens = 0;
    for (const lexeme of new Lexer().lex(text)) {
      Array.from(parser.next(lexeme));
      if (parser.stack.length <= MAX_DEPTH && ++tokens <= MAX_TOKENS) continue;
      const line = text.slice(0, parser.offset).split("\n").length;
      this.problems.push({
        line,
        message: `it nests deeper than ${MAX_DEPTH} levels or has over ${MAX_TOKENS} tokens`,
      });
      this.finish();
    }
  }
}

const SHAPES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a set of fields",
  record: "a set of fields",
};

function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === undefined ? "is missing" : `must be ${SHAPES[issue.expected] ?? issue.expected}`;
}
