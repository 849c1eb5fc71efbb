// Maven and Gradle pass the conformance suite.

import { conformance } from "../support/conformance.ts";
import { GRADLE, MAVEN } from "../support/other-languages.ts";
import { needs } from "../support/toolchains.ts";

conformance({ ...MAVEN, costly: true }, needs("mvn"));
conformance({ ...GRADLE, costly: true }, needs("gradle"));
