// Java, and the other languages that Maven and Gradle build.

import { posix } from "node:path";
import { namedLike, withSyntaxError } from "../conventions.ts";
import type { Language } from "../language.ts";
import type { DependencyRules } from "../lending.ts";
import { tracks } from "../lending.ts";
import type { EnvChanges } from "../relocation.ts";
import { gradle } from "./gradle.ts";
import { links } from "./links.ts";
import { maven } from "./maven.ts";

const dependencies: DependencyRules = {
  roleOf: (_, path) =>
    /(^|\/)\.(gradle|kotlin)$/.test(path) ? "unrelated" : path.endsWith(".class") ? "outputs" : undefined,
  localSettings: /(^|\/)local\.properties$/,
  lend(lending) {
    const withOption = (name: string, option: string): EnvChanges => ({
      [name]: `${lending.moved[name] ?? lending.env[name] ?? ""} ${option}`.trim(),
    });
    return {
      // `mvn install` would put this tree's code into the local repository, where the user's other builds find it.
      ...(tracks(lending, /(^|\/)pom\.xml$/) && withOption("MAVEN_OPTS", "-Dmaven.install.skip=true")),
      ...(tracks(lending, /\.gradle(\.kts)?$/) && withOption("GRADLE_OPTS", "-Dorg.gradle.daemon=false")),
    };
  },
  programs: ["java", "mvn", "gradle"],
  variables: /^(JAVA_.*|(MAVEN|GRADLE)_(OPTS|ARGS))$/,
};

export const java: Language = {
  name: "java",
  source: /\.(java|kt|scala)$/,
  runners: [maven, gradle],
  files: { tests: /(Tests?|IT)\.(java|kt)$/, manifests: /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?)$/ },
  testPath(stem, source, neighbour) {
    const name = `${stem.replace("_jit", "Jit")}Test${posix.extname(neighbour ?? "any.java")}`;
    return neighbour
      ? namedLike(neighbour, stem, name)
      : posix.join(posix.dirname(source).replace("src/main", "src/test"), name);
  },
  testTitle: /(?<=@Test\s+(?:public )?void )\w+|\w+(?=Test \{)/g,
  canary: withSyntaxError,
  incremental: {
    manifest: /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/,
    keeps: /\.class$|(^|\/)(\.gradle|\.kotlin|target\/(maven-status|generated-[\w-]+)|build\/(tmp|kotlin|generated))$/,
  },
  imports: {
    notFound: /Could not resolve (?:dependencies for project|all (?:files|dependencies) for configuration) ()/,
  },
  dependencies,
  links,
  suggest: ({ read }) =>
    Object.entries({ "pom.xml": "mvn", "build.gradle": "gradle", "build.gradle.kts": "gradle" }).flatMap(
      ([source, tool]) => (read(source) ? { command: `${read(`${tool}w`) ? `./${tool}w` : tool} test`, source } : []),
    ),
  syntax: { source: /\.java$/, parser: async () => (await import("@lezer/java")).parser },
};
