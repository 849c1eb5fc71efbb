// Reads a Markdown instruction file by its structure: each piece of code, with the words that describe it.

import MarkdownIt from "markdown-it";
import { badInput } from "../../base/stop.ts";
import { type Found, fenceLines, rowSpans, spansOf } from "./passages.ts";

const MAX_NESTING = 20;
const MAX_PIECES = 5000;
const IMPORT = /(?:^|[\s(*])@([\w./-]*\w)/g;
const SHELL = /^(|(ba|z|fi)?sh|shell.*|console|terminal|text|txt|plain.*|cmd|bat|powershell|pwsh|ps1|make.*|ya?ml)$/i;

const markdown = new MarkdownIt().disable("inline");

/** A piece of code that may be a command, and where it stands. */
export interface Mention extends Found {
  line: number;
  /** What introduces its list, table or fence. */
  lead: string;
  /** Outermost first. */
  headings: string[];
}

export interface Reading {
  mentions: Mention[];
  imports: { path: string; headings: string[] }[];
}

export function readInstructions(text: string, name: string): Reading {
  const { mentions, imports }: Reading = { mentions: [], imports: [] };
  const tokens = markdown.parse(withoutMarkup(text), {});
  /** The open heading of each level. */
  let levels: string[] = [];
  /** What introduces each open list item and quote. */
  const outer: string[] = [];
  let lead = "";
  let titles: string[] = [];
  let cells: string[] = [];
  let line = 0;
  for (const [at, { type, map, content, info }] of tokens.entries()) {
    const opener = tokens[at - 1];
    const headings = levels.filter(Boolean);
    const add = (found: Found[]): void => {
      let offset = 0;
      for (const each of found) {
        offset = Math.max(offset, content.indexOf(each.written, offset));
        mentions.push({ ...each, line: line + content.slice(0, offset).split("\n").length, lead, headings });
        offset += each.written.length;
        if (mentions.length > MAX_PIECES) break;
      }
    };
    if (map) line = map[0] + (type === "fence" ? 1 : 0);
    if (type === "list_item_open" || type === "blockquote_open") outer.push(lead);
    else if (type === "list_item_close" || type === "blockquote_close") lead = outer.pop() ?? "";
    else if (type.endsWith("list_close")) lead = outer.at(-1) ?? "";
    else if (type === "fence" || type === "code_block") {
      if (SHELL.test(info.trim().split(/\s/)[0] ?? "")) add(fenceLines(content));
      lead = outer.at(-1) ?? "";
    } else if (type === "tr_close") {
      if (opener?.type === "th_close") titles = cells;
      else add(rowSpans(cells, titles));
      cells = [];
    } else if (opener?.type === "th_open" || opener?.type === "td_open") cells.push(content);
    else if (opener?.type === "heading_open") {
      const level = Number(opener.tag.slice(1));
      levels = levels.slice(0, level);
      levels[level] = content.slice(0, 200);
      lead = "";
    } else if (type === "inline") {
      add(spansOf(content));
      for (const [, path = ""] of content.replace(/`[^`]*`/g, "").matchAll(IMPORT)) imports.push({ path, headings });
      lead = content.slice(-300).replace(/^.*[.!]\s+/s, "");
    }
    if (outer.length > MAX_NESTING || mentions.length + imports.length > MAX_PIECES) {
      throw badInput(
        "instructions-too-involved",
        `${name} nests more than ${MAX_NESTING} levels deep, or has over ${MAX_PIECES} pieces of code.`,
        "Simplify that file, or pass the command with --test-command.",
      );
    }
  }
  return { mentions, imports };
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
