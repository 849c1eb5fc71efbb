// Reads JUnit XML, in the dialects of Surefire, Gradle, deno and bun, into a flat list of cases.

import { XMLParser } from "fast-xml-parser";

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
  classname: string;
  /** The case's own `file`, or that of the nearest suite around it. */
  file?: string;
  ms?: number;
  status: "passed" | "failed" | "skipped";
  /** Present when it failed. A failure that a rerun hid still counts. */
  problem?: JunitProblem;
}

/** An element as fast-xml-parser gives it when order is kept: its children under its tag, its attributes under `:@`. */
type XmlNode = Record<string, unknown>;

const PROBLEMS: Record<string, JunitProblem["element"]> = {
  failure: "failure",
  error: "error",
  flakyFailure: "failure",
  flakyError: "error",
};

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  processEntities: { enabled: true, maxTotalExpansions: Number.MAX_SAFE_INTEGER },
});

/** The cases in document order, or undefined when the text is cut short or is no JUnit report. */
export function readJunit(xml: string): JunitCase[] | undefined {
  if (!/(<\/testsuites?>|<testsuites?\b[^<]*\/>)\s*$/.test(xml.slice(-4096))) return undefined;
  try {
    return casesIn(parser.parse(xml) as XmlNode[], undefined);
  } catch {
    return undefined;
  }
}

function casesIn(nodes: XmlNode[], outerFile: string | undefined): JunitCase[] {
  return nodes.flatMap((node): JunitCase[] => {
    const tag = tagOf(node);
    const { name = "", classname = "", file = outerFile, time } = attributesOf(node);
    if (tag === "testsuites") return casesIn(childrenOf(node), outerFile);
    if (tag === "testsuite") return casesIn(childrenOf(node), file);
    if (tag !== "testcase") return [];
    const problem = problemIn(childrenOf(node));
    const skipped = childrenOf(node).some((child) => tagOf(child) === "skipped");
    const ms = Math.round(Number(time?.replaceAll(",", "")) * 1000);
    const status = problem ? "failed" : skipped ? "skipped" : "passed";
    return [{ name, classname, file, ms: Number.isFinite(ms) ? ms : undefined, status, problem }];
  });
}

function problemIn(children: XmlNode[]): JunitProblem | undefined {
  const node = children.find((child) => Object.hasOwn(PROBLEMS, tagOf(child)));
  if (!node) return undefined;
  const { type = "", message = "" } = attributesOf(node);
  return { element: PROBLEMS[tagOf(node)] ?? "error", type, message, text: textOf(node).trim() };
}

function tagOf(node: XmlNode): string {
  return Object.keys(node).find((key) => key !== ":@") ?? "";
}

function attributesOf(node: XmlNode): Record<string, string | undefined> {
  return (node[":@"] ?? {}) as Record<string, string>;
}

function childrenOf(node: XmlNode): XmlNode[] {
  const children = node[tagOf(node)];
  return Array.isArray(children) ? children : [];
}

function textOf(node: XmlNode): string {
  return "#text" in node ? String(node["#text"]) : childrenOf(node).map(textOf).join("");
}
