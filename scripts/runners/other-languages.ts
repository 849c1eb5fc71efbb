// The runners for Python, Go, Rust and Java.

import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { maven } from "./maven.ts";
import { pytest } from "./pytest.ts";
import type { Runner } from "./runner.ts";
import { unittest } from "./unittest.ts";

export const OTHER_LANGUAGES: Runner[] = [pytest, unittest, go, cargo, maven, gradle];
