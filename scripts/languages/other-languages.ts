// The runners for Python, Go, Rust and Java.

import { go } from "./go/runner.ts";
import { gradle } from "./java/gradle.ts";
import { maven } from "./java/maven.ts";
import { pytest } from "./python/pytest.ts";
import { unittest } from "./python/unittest.ts";
import type { Runner } from "./runner.ts";
import { cargo } from "./rust/cargo.ts";

export const OTHER_LANGUAGES: Runner[] = [pytest, unittest, go, cargo, maven, gradle];
