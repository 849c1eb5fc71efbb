// Reads JUnit XML, in the dialects of Surefire, Gradle, deno and bun, into a flat list of cases.

import { XMLParser } from "fast-xml-parser";
import { attempt } from "../base/disk.ts";

export interface JunitProblem {
  /** The element that held it. Runners differ in which they use for an exception. */
  element: "failure" | "error";
  /** The exception's class, or empty. */
  type: string;
  message: string;
  /** The element's body, usually the stack. */
  text: string;
}

export interface JunitCase {
  name: string;
  ms: number;
  status: "passed" | "failed" | "skipped";
  /** Present when it failed. A failure that a rerun hid still counts. */
  problem?: JunitProblem;
}

/** Its attributes, its text, and its children by their tags. */
type Element = { $?: Record<string, string | undefined>; "#text"?: string } & { [tag in Tag]?: Element[] };
type Tag = "testsuites" | "testsuite" | "testcase" | "skipped" | "stackTrace" | (typeof PROBLEMS)[number];

const PROBLEMS = ["failure", "error", "flakyFailure", "flakyError"] as const;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  attributesGroupName: "$",
  alwaysCreateTextNode: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Number.MAX_SAFE_INTEGER },
});

/** Undefined when the text is cut short or is no JUnit report. */
export function readJunit(xml: string): JunitCase[] | undefined {
  const isWhole = /(<\/testsuites?>|<testsuites?\b[^<]*\/>)\s*$/.test(xml.slice(-4096));
  return isWhole ? attempt(() => casesIn(parser.parse(xml))) : undefined;
}

function casesIn({ testsuites = [], testsuite = [], testcase = [] }: Element): JunitCase[] {
  return [...testcase.map(caseOf), ...[...testsuites, ...testsuite].flatMap(casesIn)];
}

function caseOf(node: Element): JunitCase {
  const { name = "", time } = node.$ ?? {};
  const ms = Math.round(Number(time?.replaceAll(",", "")) * 1000) || 0;
  const tag = PROBLEMS.find((each) => node[each]);
  const held = tag && node[tag]?.[0];
  if (!held) return { name, ms, status: node.skipped ? "skipped" : "passed" };
  const { type = "", message = "" } = held.$ ?? {};
  const text = (held.stackTrace?.[0] ?? held)["#text"]?.trim() ?? "";
  const element = /failure/i.test(tag) ? "failure" : "error";
  return { name, ms, status: "failed", problem: { element, type, message, text } };
}
