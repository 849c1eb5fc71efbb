// Every runner. The first that claims a command gets it.

import { ava } from "./javascript/runners/ava.ts";
import { bun } from "./javascript/runners/bun.ts";
import { deno } from "./javascript/runners/deno.ts";
import { jest } from "./javascript/runners/jest.ts";
import { mocha } from "./javascript/runners/mocha.ts";
import { nodeTest } from "./javascript/runners/node.ts";
import { nodeTap } from "./javascript/runners/node-tap.ts";
import { tape } from "./javascript/runners/tape.ts";
import { vitest } from "./javascript/runners/vitest.ts";
import { OTHER_LANGUAGES } from "./other-languages.ts";
import type { Runner } from "./runner.ts";

export const RUNNERS: Runner[] = [nodeTest, vitest, jest, mocha, tape, nodeTap, ava, deno, bun, ...OTHER_LANGUAGES];
