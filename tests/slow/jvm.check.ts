// Maven and Gradle pass the conformance suite.

import { conformance } from "../support/conformance.ts";
import { GRADLE, MAVEN } from "../support/other-languages.ts";
import { needs } from "../support/toolchains.ts";

// Each run starts a JVM, so the flaky test is left to the other runners' suites, and the hang to jvm-modules.check.ts.
conformance({ ...MAVEN, brief: true }, needs("mvn"));
conformance({ ...GRADLE, brief: true }, needs("gradle"));
