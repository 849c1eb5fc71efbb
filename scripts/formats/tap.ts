// Reads TAP, as tape, node-tap, ava and node:test write it.

import { inspect } from "node:util";
import { Parser, type Result } from "tap-parser";
import type { SuiteFailure } from "../model/outcome.ts";
import type { TestResult, Thrown } from "./failure.ts";

export interface Point {
  name: string;
  status: TestResult["status"];
  diag: Record<string, unknown>;
  /** It sums up a subtest, whose own points come before it. */
  closes: boolean;
}

export interface Tap {
  points: Point[];
  /** Whether the stream has its plan and as many points as that says. */
  complete: boolean;
}

export function parseTap(text: string): Tap {
  const points: Point[] = [];
  const listen = (parser: Parser): void => {
    let closes = false;
    parser.on("child", (child: Parser) => {
      closes = true;
      listen(child);
    });
    parser.on("assert", ({ ok, skip, todo, name, diag }: Result) => {
      const status = skip || todo ? "skipped" : ok ? "passed" : "failed";
      points.push({ name, status, diag: typeof diag === "object" ? (diag ?? {}) : {}, closes });
      closes = false;
    });
  };
  const parser = new Parser();
  listen(parser);
  parser.end(text);
  return { points, complete: /^1\.\.\d+/m.test(text) && parser.count >= parser.planEnd };
}

export function show(value: unknown): string {
  return inspect(value, { depth: 6, breakLength: Infinity, compact: true });
}

/** The cases among the points. A subtest's closing point counts only when it says more than its own points. */
export function casesOf(points: Point[], thrownBy: (point: Point) => Thrown): TestResult[] {
  return points.flatMap((point): TestResult[] => {
    if (point.status === "failed") return [{ status: "failed", error: thrownBy(point) }];
    return point.closes && point.status === "passed" ? [] : [{ status: point.status }];
  });
}

/** The failing tests in a suite's output, with their files as printed. */
export function tapFailures(output: string): SuiteFailure[] {
  if (!/^\s*not ok\b/m.test(output)) return [];
  const failing = parseTap(output).points.filter(({ status }) => status === "failed");
  const leaves = failing.filter(({ closes }) => !closes);
  return (leaves.length > 0 ? leaves : failing).map(({ name, diag }) => {
    const file = typeof diag.location === "string" ? diag.location.replace(/:\d+:\d+$/, "") : undefined;
    return { name, file };
  });
}
