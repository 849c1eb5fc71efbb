// What a language supplies so that its tests' calls can be recorded and replayed.

import type { SyntaxNode } from "@lezer/common";
import type { Env } from "../base/command.ts";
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
}
