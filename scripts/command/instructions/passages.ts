// Pairs each piece of code in a passage of prose, or in a fence, with the words that belong to it.

import { shapeOf } from "./command-shape.ts";

export interface Found {
  command: string;
  /** As the file has it. */
  written: string;
  /** The words that describe this command: a label, a comment, the other cells of its row, its clause. */
  label: string;
  /** The words directly in front of it, where a prohibition would stand. */
  before: string;
  /** Whether it stands on a line or in a cell of its own, rather than in a sentence. */
  alone: boolean;
  /** Whether an earlier line of its fence may or may not apply to it. */
  unsure?: boolean;
}

const MAX_PASSAGE = 4000;
const MAX_COLUMNS = 20;
const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!;](?:\s+|$)|[。；|·]/;
const ALTERNATIVE = /^,$|^[\s(,]*(or|\/|ou|oder|o|或者?|または|или)[\s:]*$/i;
const ARROW = /^\s*(?:[-–—:：→#=]|\((?!or\b))/;
const ASIDE = /\s+(?:#|\/\/\s|[–—→]\s|-\s|->\s)\s*/;

const lastSentence = (text: string): string => text.split(SENTENCE_END).at(-1) ?? "";
const plain = (text: string): string => text.replace(/\*+|__|^\s*\[[ x]\]/g, "").trim();

/** The code spans of a paragraph, and the values of lines such as `Test: make test`. */
export function spansOf(passage: string): Found[] {
  // A line that opens with a label or with code is an entry of its own; other line breaks only wrap a sentence.
  const entries = passage.split(/(?<![:,(]|\b[a-z]{2,5})\n(?=`)|\n(?=\*\*|[^\n`:]{1,30}[:：]\s)/);
  return entries.flatMap((entry) => spansOfEntry(entry.slice(0, MAX_PASSAGE)));
}

function spansOfEntry(entry: string): Found[] {
  const spans = [...entry.matchAll(/(`{1,3})([^`]+)\1/g)];
  if (spans.length === 0) return labelledText(entry);
  const ends = spans.map((span) => span.index + span[0].length);
  const found: Found[] = [];
  for (const [index, span] of spans.entries()) {
    const gap = plain(entry.slice(ends[index - 1] ?? 0, span.index));
    const rest = plain(entry.slice(ends[index], spans[index + 1]?.index));
    const sentence = lastSentence(plain(entry.slice(0, span.index).replace(/`[^`]*`/g, "_")));
    const previous = ALTERNATIVE.test(gap) ? found.at(-1) : undefined;
    const front = previous?.label ?? lastSentence(gap);
    const last = index === spans.length - 1 || SENTENCE_END.test(rest);
    // Words between two spans describe the first only up to a comma or bracket, unless they lead up to the second.
    const clause = (last ? rest : (rest.split(/,|\(|\b(?:or|and|then)\b/)[0] ?? "")).split(SENTENCE_END)[0] ?? "";
    const back = !last && /([:：]|\b(use|run))$/.test(clause) ? "" : clause;
    const [command = "", comment = ""] = (span[2] ?? "").replace(/\s*\n\s*/g, " ").split(/\s+#\s*/);
    found.push({
      command: command.trim().replace(/^\$ /, ""),
      written: span[0],
      label: [front, back, comment].join(" ").trim(),
      before: previous?.before ?? (gap.length > 8 && index > 0 && /[,(]|instead|but/.test(gap) ? front : sentence),
      alone: previous?.alone ?? (/[:：→–—-]$/.test(gap) || (!gap && (!rest || ARROW.test(rest)))),
    });
  }
  return found;
}

function labelledText(entry: string): Found[] {
  if (/^[a-z]+( (run|exec|task))? test\S*( -\S+| \.\S*)*$/.test(entry.trim()) && shapeOf(entry).kind === "test") {
    return [{ command: entry.trim(), written: entry.trim(), label: "", before: "", alone: true }];
  }
  return entry.split("\n").flatMap((line) => {
    const [, label = "", command = ""] = /^([^:：]{1,40})[:：]\s*(\S.*)$/.exec(plain(line)) ?? [];
    // Without backticks, nothing marks where a command ends and a sentence begins.
    const unsure = /[.,)]$|[,(]| (and|or|the|with|for|to|is|in|before|after) /.test(command.replace("./...", ""));
    return command && !unsure ? [{ command, written: command, label, before: label, alone: false }] : [];
  });
}

/** The code spans of a table's row, each described by the other cells and by its column's title. */
export function rowSpans(row: string[], titles: string[]): Found[] {
  const cells = row.slice(0, MAX_COLUMNS);
  return cells.flatMap((cell, column) => {
    const title = titles[column] ?? "";
    const others = cells.filter((other, at) => at !== column && !other.startsWith("`"));
    const labels = [...others, /command|script|run|usage|how/i.test(title) ? "" : title];
    return spansOf(/^commands?$/i.test(title) && !cell.includes("`") ? `\`${cell}\`` : cell).map((span) => ({
      ...span,
      label: [...labels, span.label].filter(Boolean).join(": "),
      before: `${title} ${span.before}`,
    }));
  });
}

/** The commands of a fence, each with its comment and with any `cd` or `export` that precedes it. */
export function fenceLines(code: string): Found[] {
  const found: Found[] = [];
  let comment = "";
  let commentUsed = false;
  let setup: { cd?: string; exports: string[]; stale: boolean } = { exports: [], stale: false };
  for (const raw of code.split(/(?<!\\)\n/)) {
    const line = raw
      .slice(0, MAX_PASSAGE)
      .replace(/\s*\\\n\s*/g, " ")
      .trim()
      .replace(/^[$>%] /, "");
    if (!line) {
      comment = "";
      setup.stale = true;
    } else if (/^(#|\/\/|REM )/.test(line)) {
      comment = `${commentUsed ? "" : comment} ${line.replace(/^(#+|\/\/|REM)/, "")}`.trim().slice(-300);
      commentUsed = false;
    } else {
      const [code = "", ...aside] = line.split(ASIDE);
      const [, key = "", command = code] = /^([\p{L} ]{1,30}):\s+(.*)$/u.exec(code) ?? [];
      const own = [key, ...aside].join(" ").trim();
      const cloned = found.at(-1)?.command.startsWith("git clone");
      if (/^cd \S+$/.test(command)) {
        const leaves = cloned || /^cd (-|\.\.[./]*|[/~$<].*)$/.test(command);
        setup = { ...setup, cd: leaves ? undefined : command.replace("../", ""), stale: false };
      } else if (/^export \w+=/.test(command)) setup = { ...setup, exports: [...setup.exports, command].slice(-9) };
      else {
        const steps = [...setup.exports, ...(setup.cd && !command.startsWith("cd ") ? [setup.cd] : [])];
        found.push({
          command: [...steps, command].join(" && "),
          written: raw.trim(),
          label: own || comment,
          before: `${comment} ${/^(❌|bad|wrong|never|don't)/i.test(own) ? own : ""}`,
          alone: true,
          unsure: steps.length > 0 && setup.stale,
        });
        commentUsed = true;
      }
    }
  }
  return found;
}
