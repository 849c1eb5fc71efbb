// Reads a YAML file that an agent wrote, and ties each problem in it to a line.

import { type Document, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { Stop } from "../base/stop.ts";
import { clip } from "../base/text.ts";

const MAX_DEPTH = 24;
const MAX_TOKENS = 40_000;
const PROBLEMS_ROOM = 6500;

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
    this.document = parseDocument(text, {
      schema: "failsafe",
      lineCounter: this.lines,
      prettyErrors: false,
      logLevel: "silent",
    });
    for (const error of this.document.errors) {
      const advice = /Nested mappings|Implicit|Plain value|Unexpected scalar/.test(error.message)
        ? ". Quote text that holds `: ` or starts with a symbol, or use a `|` block"
        : "";
      this.problems.push({ line: this.lines.linePos(error.pos[0]).line, message: error.message + advice });
    }
    this.finish();
    visit(this.document, {
      Pair: (_, pair, above) => {
        if (isScalar(pair.key) && !(namesOnTop && above.length === 2))
          pair.key.value = String(pair.key.value).toLowerCase();
      },
    });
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
