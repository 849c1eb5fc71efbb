// What a language supplies so that its tests' calls can be recorded, replayed and written out as a test.

import type { SyntaxNode } from "@lezer/common";
import type { Env } from "../base/command.ts";
import type { Import } from "../model/calls.ts";
import type { Observation } from "../model/observation.ts";
import type { Words } from "../model/variations.ts";

export interface Replayer extends Words {
  /** What the tests' processes need to record, besides JIT_REVIEW_CALLS. */
  env?(base: Env): Env;
  /** A source file, changed so that the tests' calls to what it exports are recorded. */
  watched(path: string, code: string): string;
  /** If the node is a block within a function: where to insert what, so that entering it is recorded as `place`. */
  mark(node: SyntaxNode, code: string, place: string): [offset: number, text: string] | undefined;
  /** A probe that makes the calls in this JSON text. */
  script(request: string): { file: string; code: string };
  /** A quicker command than the usual one, which may be able to load these modules. */
  quickRun?(modules: string[]): string | undefined;
  /** Undefined when a value cannot be written as code. */
  test(draft: TestDraft): string | undefined;
}

export interface TestDraft {
  title: string;
  path: string;
  runner: string;
  /** The text of the test that made the call. */
  neighbour: string;
  imports: Import[];
  /** `gives` is the value or the error that was observed on the parent. */
  lines: { code: string; awaits?: boolean; name?: string; gives?: Observation }[];
}

/** Code with the contents of its strings taken out. */
export const withoutStrings = (code: string): string => code.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, '""');
