// Every runner. The first that claims a command gets it.

import { nodeTest } from "./node.ts";
import { OTHER_LANGUAGES } from "./other-languages.ts";
import type { Runner } from "./runner.ts";

export const RUNNERS: Runner[] = [nodeTest, ...OTHER_LANGUAGES];
