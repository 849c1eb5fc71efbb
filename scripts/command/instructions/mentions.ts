// Reads a Markdown instruction file by its structure: each piece of code, with the words that describe it.

import { runInNewContext } from "node:vm";
import { Lexer, type Token, type Tokens } from "marked";
import { badInput, errnoOf, type Stop } from "../../base/stop.ts";
import { fenceLines, spansOf } from "./passages.ts";

export const MAX_NESTING = 20;
const MAX_PIECES = 5000;
const MAX_LEX_MS = 2000;
const SHELL = /^(|(ba|z|fi)?sh|shell.*|console|terminal|text|txt|plain.*|cmd|bat|powershell|pwsh|ps1|make.*|ya?ml)$/i;

/** A piece of code that may be a command. */
export interface Mention {
  command: string;
  line: number;
  /** The words that describe this command: a label, a comment, the other cells of its row, its clause. */
  label: string;
  /** The words directly in front of it, where a prohibition would stand. */
  before: string;
  /** What introduces its list, table or fence. */
  lead: string;
  /** Outermost first. */
  headings: string[];
  /** Whether it stands on a line or in a cell of its own, rather than in a sentence. */
  alone: boolean;
  /** Whether an earlier line of its fence may or may not apply to it. */
  unsure?: boolean;
}

export type Found = Pick<Mention, "command" | "label" | "before" | "alone" | "unsure"> & { written: string };

export interface Reading {
  mentions: Mention[];
  imports: { path: string; headings: string[] }[];
}

export function readInstructions(text: string, name: string): Reading {
  const source = withoutMarkup(text);
  const reading: Reading = { mentions: [], imports: [] };
  const lineOf = lineFinder(source);
  const open: { depth: number; text: string }[] = [];
  const headings = (): string[] => open.map((heading) => heading.text).filter(Boolean);
  const add = (found: Found[], lead: string): void => {
    for (const { written, ...rest } of found) {
      reading.mentions.push({ ...rest, line: lineOf(written), lead, headings: headings() });
    }
  };

  const walk = (tokens: Token[], outer: string, depth: number): void => {
    if (depth > MAX_NESTING) throw tooInvolved(name);
    let lead = outer;
    for (const token of tokens) {
      if (token.type === "heading") {
        while ((open.at(-1)?.depth ?? 0) >= token.depth) open.pop();
        open.push({ depth: token.depth, text: token.text.slice(0, 200) });
        lineOf(token.text);
        lead = "";
      } else if (token.type === "code") {
        if (SHELL.test((token.lang ?? "").split(/\s/)[0] ?? "")) add(fenceLines(token.text), lead);
        lead = outer;
      } else if (token.type === "list") {
        for (const item of (token as Tokens.List).items) walk(item.tokens, lead, depth + 1);
        lead = outer;
      } else if (token.type === "blockquote") walk(token.tokens ?? [], lead, depth + 1);
      else if (token.type === "table") add(tableCells(token as Tokens.Table), lead);
      else if (["paragraph", "text", "html"].includes(token.type)) {
        const words = (token as Tokens.Text).text;
        add(spansOf(words), lead);
        for (const [, path = ""] of words.replace(/`[^`]*`/g, "").matchAll(/(?:^|[\s(*])@([\w./-]*\w)/g)) {
          reading.imports.push({ path, headings: headings() });
        }
        lead =
          words
            .slice(-300)
            .trim()
            .split(/(?<=[.!])\s+/)
            .at(-1) ?? "";
      }
    }
  };

  try {
    // The lexer backtracks on some contrived input, and only a script's timeout can interrupt that.
    const read = (): void => walk(new Lexer({ gfm: true }).blockTokens(source, []), "", 0);
    runInNewContext("read()", { read }, { timeout: MAX_LEX_MS });
  } catch (error) {
    if (error instanceof RangeError || errnoOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw tooInvolved(name);
    throw error;
  }
  if (reading.mentions.length + reading.imports.length > MAX_PIECES) throw tooInvolved(name);
  return reading;
}

function tableCells(table: Tokens.Table): Found[] {
  return table.rows.flatMap((row) =>
    row.flatMap((cell, column) => {
      const title = table.header[column]?.text ?? "";
      const others = row.filter((other) => other !== cell && !other.text.startsWith("`")).map((other) => other.text);
      const label = [...others, /command|script|run|usage|how/i.test(title) ? "" : title].filter(Boolean).join(": ");
      const text = /^commands?$/i.test(title) && !cell.text.includes("`") ? `\`${cell.text}\`` : cell.text;
      return spansOf(text).map((span) => ({
        ...span,
        label: span.label ? `${label}: ${span.label}` : label,
        before: `${title} ${span.before}`,
      }));
    }),
  );
}

/** Turns HTML and tag wrappers into the Markdown that means the same. Every line keeps its number. */
function withoutMarkup(text: string): string {
  return text
    .replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, ""))
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/^(#{2,6})(?=\p{L})/gmu, "$1 ")
    .replace(/^ {0,20}(?:<pre>(?:<code>)?|(?:<\/code>)?<\/pre>) *$/gm, "```")
    .replace(/<\/?(?:code|kbd|tt)>/g, "`")
    .replace(/<h([1-6])>/g, (_, depth: string) => `${"#".repeat(Number(depth))} `)
    .replace(/<li>/g, "- ")
    .replace(/<\/?(?:b|strong|em|p|br|ul|ol|li|summary|h[1-6]) ?\/?>/g, "")
    .replace(/^ {0,20}<([\w-]{1,40})>([^<\n]*)<\/\1> *$/gm, (_, tag: string, inner: string) => {
      return `- ${tag.replace(/[_-]/g, " ")}: ${inner}`;
    })
    .replace(/^ {0,20}<(\/?)([\w-]{1,40})(?: [^<>\n]{0,200})?> *$/gm, (_, closing: string, tag: string) => {
      return `###### ${closing ? "" : tag.replace(/[_-]/g, " ")}`;
    });
}

/** Gives the line of each text in turn; the texts must be asked for in the order of the source. */
function lineFinder(source: string): (written: string) => number {
  let offset = 0;
  let line = 1;
  return (written) => {
    const first = written.split("\n")[0] ?? "";
    const at = source.indexOf(first, offset);
    if (at < 0) return line;
    for (; offset < at + first.length; offset++) if (source[offset] === "\n") line++;
    return line;
  };
}

function tooInvolved(name: string): Stop {
  return badInput(
    "instructions-too-involved",
    `${name} nests more than ${MAX_NESTING} levels deep, has over ${MAX_PIECES} pieces of code, or is too involved to read as Markdown.`,
    "Simplify that file, or pass the command with --test-command.",
  );
}
