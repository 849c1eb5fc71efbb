// Weighs one mention: how clearly does the text give this command as the way to run the tests, or to build?

import { COSMETIC, FALSE_GATES, FILE_TOOLS, LINTERS } from "../../languages/tool-names.ts";
import { type Shape, shapeOf } from "./command-shape.ts";
import type { Mention } from "./mentions.ts";

/** Best first. Only `doubtful` is never taken without asking. */
export const RANKS = ["plain", "whole", "labelled", "check", "subset", "doubtful"] as const;
export type Rank = (typeof RANKS)[number];

export interface Weighed {
  rank: Rank;
  /** Equal for spellings of one command. */
  key: string;
  /** Whether the text sets it out as a command, rather than naming it in passing. */
  declared: boolean;
  /** Whether its own words select part of the suite, or a special mode. */
  partial: boolean;
  /** Whether it is a plain test command, against which only the words that call it a part of the suite can speak. */
  isPlain: boolean;
}

const TESTS = "tests?|testing|specs|suite|testes|pruebas|testen|тесты|тестирование|测试|測試|テスト|테스트";
const ABOUT_TESTS = new RegExp(`(?<![a-z])(${TESTS})(?![a-z])`, "i");
const FILLER =
  /\b(to|run|runs|running|execute|the|all|full|whole|entire|every|complete|command|commands|with|use|via|once)\b|运行|执行|所有|全部|実行/g;
const ONLY_TESTS = new RegExp(`^(?:(?:${TESTS}) ?)+$`);
const FORBIDDEN =
  /\b(never|don['’]?t|do not|must not|should not|avoid|instead of|rather than|bad|wrong|incorrect|forbidden|deprecated|nicht|nunca|jamais)\b|\bnot(\s+(use|run))?\W*$|\bno$|❌|🚫|✗|不要|禁止|不得|しない/i;
const REMINDER = /\b(forget|without|unless|until|skip|commit|push|merge)\b/i;
const WARNED =
  /\b(broken|deprecated|obsolete|legacy|hangs|(does|will) ?n[o'’]t|not (yet|set|(work|support|config|defin|avail|implement)\w*)|(not|n['’]t|never) (be )?(used?|run)(?= this| it| directly|\W*$)|no tests?|(if|when|once) (\w+ ){0,3}(configured|present|exists?|added|any)|if available|planned|future|wrong|forbidden|e\.g|such as|for example)\b|❌/i;
const WATCHING =
  /(?<!(no|non|not|never|without)( use)?[ -])\b(watch|interactive)|(update|rewrite|regenerate|refresh)\w* .{0,20}(snapshot|golden)/i;
const PART =
  /\b(single(?! (pass|run))|one (test|file|case|suite|package)|specific|individual|e2e|end.to.end|integration|coverage|browser|smoke|bench\w*|manual\w*|by hand)\b/i;
const WHOLE = /\b(all|every\w*|full|whole|entire)\b/i;
const ELSEWHERE =
  /\b(?:from|inside|within|cd|run\w* in)\s+(?:the\s+)?(?:`(?!\.?\/?`)[\w./-]+`|[\w-]+\/|(?!root|repo|project|top)[\w-]+ (?:dir|folder))|\(`?(?!tests?\/)[\w./-]+\/`?\)/i;
const STACK = /stack|dependenc|framework|librar|convention|structure|layout|architecture/i;

export const isCommandSection = (heading: string): boolean =>
  /\bdev(elopment|eloper)?[\s_-]+commands?\b/i.test(heading);

function bare(label: string): string {
  const words = label
    .toLowerCase()
    .replace(/\([^)]*\)?/g, " ")
    .replace(FILLER, " ");
  return words.replace(/[^\p{L}\d]+/gu, " ").trim();
}

/** Whether the words say "tests" and nothing else, perhaps with an explanation after a colon or dash. */
function saysTests(label: string): boolean {
  return ONLY_TESTS.test(bare(label)) || ONLY_TESTS.test(bare(/^(.*?)[:：]\s*(?:[-–—(]|$)/.exec(label)?.[1] ?? ""));
}

function forbidden({ before, lead, label, headings }: Mention): boolean {
  const forbids = (text: string): boolean => FORBIDDEN.test(text) && !REMINDER.test(text);
  const heading = headings.at(-1) ?? "";
  const inherited = !/\b(good|right|correct|instead|always)\b|✅/i.test(label) && /[:：]\W*$|^\W*\w+\W*$/.test(lead);
  return forbids(before) || (inherited && forbids(lead)) || (forbids(heading) && !/\band\b|[&/]/.test(heading));
}

/** How well a command fits one purpose. Undefined when it has nothing to do with it. */
export type Purpose = (mention: Mention, shape: Shape) => Rank | undefined;

export function weigh(mention: Mention, purpose: Purpose): Weighed | undefined {
  const shape = shapeOf(mention.command);
  if (shape.kind === "text" || forbidden(mention)) return undefined;
  const rank = purpose(mention, shape);
  if (!rank) return undefined;
  const { label, lead, headings, command, alone } = mention;
  const elsewhere = !/\bcd /.test(command) && [label, lead, ...headings.slice(1)].some((text) => ELSEWHERE.test(text));
  const doubted = mention.unsure || elsewhere || WARNED.test(label) || WATCHING.test(label || lead);
  return {
    rank: doubted ? "doubtful" : rank,
    key: command
      .split(/\s+/)
      .filter((word) => !COSMETIC.test(word))
      .join(" "),
    partial: Boolean(shape.narrowed || shape.variant),
    isPlain: shape.kind === "test" && !shape.narrowed && !shape.variant && !doubted,
    declared: alone || saysTests(label) || WHOLE.test(label),
  };
}

export function asBuild({ command, label, lead, headings, alone }: Mention, { kind }: Shape): Rank | undefined {
  const saysBuild = /^(build|compile)( project)?$/.test(bare(label || lead || (headings.at(-1) ?? "")));
  if (!saysBuild || kind === "test") return undefined;
  // A lone word may only be a tool's name, and the other commands reach outside the tree.
  const isName = kind === "unknown" && !headings.some(isCommandSection);
  return alone && !isName && !/\b(install|deploy|publish|push|docker|sudo)\b/.test(command) ? "labelled" : "doubtful";
}

export function asTests(mention: Mention, shape: Shape): Rank | undefined {
  const { command, lead, headings, alone } = mention;
  const heading = headings.at(-1) ?? "";
  const label = bare(mention.label) || WHOLE.test(mention.label) ? mention.label : lead || heading;
  const own = label === mention.label;
  const amongCommands = headings.some((text) => /command|script/i.test(text));
  const labelled = saysTests(label);
  const words = command.split(/[\s:/]+/);

  if (!/[\s/]/.test(command) && !amongCommands) {
    // A lone word such as `pytest` may only be the framework's name.
    const named = STACK.test(heading) || !(alone || /\brun\b/i.test(mention.label));
    if (named) return shape.kind === "test" ? "doubtful" : undefined;
  }
  if (shape.kind === "test") {
    const part =
      !WHOLE.test(label) &&
      (PART.test(label.replace(/\([^)]*\)/g, "")) || (!labelled && PART.test(heading) && headings.length > 1));
    if (!shape.narrowed && !part) {
      if (!shape.variant) return "plain";
      if (/^(all|ci|run|once)$/.test(shape.variant)) return "whole";
    }
    if (labelled && own) return "labelled";
    const unit = shape.variant === "unit" && !shape.narrowed;
    const unexplained = alone && !mention.label && !shape.variant && isCommandSection(heading);
    return !part && (unit || unexplained) ? "subset" : "doubtful";
  }
  if (labelled && own && (alone || shape.kind !== "unknown")) {
    if (shape.kind === "unknown" && !amongCommands) return "doubtful";
    return /\b(install|build|lint|sync)\b/.test(command) && !command.includes("&&") ? "doubtful" : "labelled";
  }
  if (shape.kind === "unknown") {
    const task = /^\S+ (run )?test$/.test(command) && !FILE_TOOLS.has(words[0] ?? "");
    return task && alone ? (amongCommands ? "labelled" : "doubtful") : undefined;
  }
  const withTests = ABOUT_TESTS.test(label) && !/\b(no|without|skip\w*|except) (\w+ )?tests?/i.test(label);
  if (shape.kind === "check") {
    if (withTests || /^(checks?|verify)$/.test(bare(label))) return "check";
    if (/typ(e|ing)|lint|format|style|svelte/i.test(label)) return undefined;
    return alone && headings.some(isCommandSection) ? "check" : "doubtful";
  }
  if (own && alone && /^checks?$/.test(bare(label)))
    return FALSE_GATES.test(command) || words.some((word) => LINTERS.has(word)) ? "doubtful" : "check";
  if (own && alone && withTests && /\b(lint|types?|format)/i.test(label) && /,|\+|\band\b/.test(label)) return "check";
  const runsTests = labelled || (own && withTests && /^\W*(run|unit|all)/i.test(label));
  return alone && runsTests && !/\b(install|sync|add)\b/.test(command) ? "doubtful" : undefined;
}
