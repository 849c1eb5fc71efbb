// The runners for Python, Go, Rust and Java.

import type { Runner } from "./runner.ts";

export const OTHER_LANGUAGES: Runner[] = [];
