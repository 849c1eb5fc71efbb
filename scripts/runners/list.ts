// Every runner. The first that claims a command gets it.

import { ava } from "./ava.ts";
import { bun } from "./bun.ts";
import { deno } from "./deno.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node.ts";
import { nodeTap } from "./node-tap.ts";
import { OTHER_LANGUAGES } from "./other-languages.ts";
import type { Runner } from "./runner.ts";
import { tape } from "./tape.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: Runner[] = [nodeTest, vitest, jest, mocha, tape, nodeTap, ava, deno, bun, ...OTHER_LANGUAGES];
