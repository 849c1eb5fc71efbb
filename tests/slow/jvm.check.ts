// Maven and Gradle: the conformance suite, and builds of several modules with stale classes, exits and hangs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { conformance } from "../support/conformance.ts";
import { direct } from "../support/direct.ts";
import { dependsOn, GRADLE, gradleBuild, junitTest, MAVEN, pom } from "../support/other-languages.ts";
import { sample } from "../support/sample.ts";
import { needs } from "../support/toolchains.ts";

const oneBuild = sample(0.3);

conformance({ ...MAVEN, costly: true }, needs("mvn"), oneBuild);
conformance({ ...GRADLE, costly: true }, needs("gradle"), oneBuild);

const SOURCE = `core/${MAVEN.source}`;
const inApp = (name) => `app/${MAVEN.path(name)}`;
const core =
  "<dependency><groupId>example.test</groupId><artifactId>core</artifactId><version>1</version></dependency>";

const MODULES = {
  "mvn -q verify": {
    ".mvn/jvm.config": MAVEN.files[".mvn/jvm.config"],
    "pom.xml": pom("all", "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>"),
    "core/pom.xml": pom("core"),
    "app/pom.xml": pom("app", dependsOn(core)),
  },
  "gradle-8 :app:check": {
    "gradle.properties": GRADLE.files["gradle.properties"],
    "settings.gradle": "include 'core', 'app'\n",
    "core/build.gradle": "plugins { id 'java' }\n",
    "app/build.gradle": gradleBuild("implementation project(':core')"),
  },
};

for (const [command, files] of Object.entries(MODULES)) {
  oneBuild(
    `${command} sees an edit in another module, reads no stale report, and leaves no JVM after a hang`,
    needs(command.split(" ")[0]),
    async () => {
      // The first build may have to fetch its plugins.
      let limitMs = 600_000;
      const project = direct(command, { ...files, [SOURCE]: MAVEN.files[MAVEN.source] }, { limitMs: () => limitMs });
      const nested = junitTest("b", "").replace(/@Test .*/, "@Nested class Inner { @Test void holds() {} }");
      const tests = { [inApp("a")]: MAVEN.equals("a", "price", 100, 90), [inApp("b")]: nested };
      assert.deepEqual((await project.run(tests)).kinds, ["passed", "passed"]);
      project.write({ [SOURCE]: MAVEN.changed });
      const edited = await project.run({ ...tests, [inApp("b")]: MAVEN.empty("b") });
      assert.deepEqual(edited.kinds, ["assertion", "absent"]);
      assert.match(project.runner.failures(edited.exit.output, project.invocation, project.tree)[0].name, /ATest/);
      assert.deepEqual((await project.run({ [inApp("c")]: MAVEN.equals("c", "quit", 0, 0) })).kinds, ["error"]);

      limitMs = 2 * edited.exit.ms;
      assert.deepEqual((await project.run({ [inApp("d")]: MAVEN.equals("d", "spin", 0, 0) })).kinds, ["timeout"]);
      const survivors = () =>
        execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).includes(project.tree);
      for (let tries = 0; tries < 40 && survivors(); tries++) await new Promise((wake) => setTimeout(wake, 500));
      assert.equal(survivors(), false);
    },
  );
}
