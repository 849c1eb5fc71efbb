// The conformance suite's project, in Python, Go, Rust and Java.

import type { Fixture } from "./conformance.ts";

const capital = (name) => name[0].toUpperCase() + name.slice(1);

const python = (changed) => `import os


def price(n):
    return n - 10 if n ${changed ? ">" : ">="} 100 else n


def label(n):
    return ${changed ? "1 // n" : "n"}


def quit(n):
    return ${changed ? "os._exit(0)" : "n"}


def spin(n):
    while ${changed ? "True" : "False"}:
        pass
    return n


def twice(n):
    return n * 2
`;

const pythonFlips = (counter, pad) =>
  [
    "if shop.price(100) != 90:",
    `    with open("${counter}", "a") as file:`,
    '        file.write("x")',
    `    assert os.path.getsize("${counter}") % 2 == 0`,
  ].join(`\n${pad}`);

export const PYTEST: Fixture = {
  name: "pytest",
  command: "pytest -x -q tests",
  filtered: "pytest tests -k 'not slow'",
  files: {
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": python(false),
    "tests/test_own.py": "import shop\n\ndef test_own():\n    assert shop.price(1) == 1\n",
  },
  source: "shop.py",
  changed: python(true),
  path: (name) => `tests/test_${name}.py`,
  equals: (name, fn, argument, expected) =>
    `import shop\n\ndef test_${name}():\n    assert shop.${fn}(${argument}) == ${expected}\n`,
  skipped: (name) => `import pytest, shop\n\n@pytest.mark.skip\ndef test_${name}():\n    assert shop.price(3) == 3\n`,
  empty: () => "import shop\n",
  flaky: (name, counter) => `import os, shop\n\ndef test_${name}():\n    ${pythonFlips(counter, "    ")}\n`,
};

const testCase = (name, body, mark = "") =>
  `import os, unittest, shop\n\nclass Case(unittest.TestCase):\n    ${mark}\n    def test_${name}(self):\n        ${body}\n`;

export const UNITTEST: Fixture = {
  ...PYTEST,
  name: "unittest",
  command: "python3 -m unittest discover -f -s tests",
  filtered: "python3 -m unittest discover -s tests -k own",
  files: { "shop.py": python(false), "tests/test_own.py": testCase("own", "self.assertEqual(shop.price(1), 1)") },
  equals: (name, fn, argument, expected) => testCase(name, `self.assertEqual(shop.${fn}(${argument}), ${expected})`),
  skipped: (name) => testCase(name, "self.assertEqual(shop.price(3), 3)", '@unittest.skip("later")'),
  flaky: (name, counter) => testCase(name, pythonFlips(counter, "        ")),
};

const go = (changed) => `package shop

import (
\t"os"
\t"time"
)

var changed = ${changed}

func price(n int) int {
\tif n ${changed ? ">" : ">="} 100 {
\t\treturn n - 10
\t}
\treturn n
}

func label(n int) int { return ${changed ? "1 / n" : "n"} }

func quit(n int) int {
\tif changed {
\t\tos.Exit(0)
\t}
\treturn n
}

func spin(n int) int {
\tfor changed {
\t\ttime.Sleep(time.Second)
\t}
\treturn n
}

func twice(n int) int { return n * 2 }
`;

export const goTest = (name, body, imports = "", home = "shop") =>
  `package ${home}\n\nimport "testing"\n${imports}\n\nfunc Test${capital(name)}(t *testing.T) {\n\t${body}\n}\n`;
const goEquals = (name, fn, argument, expected) =>
  goTest(name, `if got := ${fn}(${argument}); got != ${expected} { t.Errorf("got %d, want ${expected}", got) }`);

export const GO: Fixture = {
  name: "go test",
  command: "go test -failfast -run TestOwn ./...",
  filtered: "go test -skip Slow ./...",
  files: {
    "go.mod": "module example.test/shop\n\ngo 1.21\n",
    "shop.go": go(false),
    "own_test.go": goEquals("own", "price", 1, 1),
  },
  source: "shop.go",
  changed: go(true),
  path: (name) => `${name}_test.go`,
  equals: goEquals,
  skipped: (name) => goTest(name, 't.Skip("later")'),
  empty: () => "package shop\n",
  flaky: (name, counter) =>
    goTest(
      name,
      `if price(100) == 90 { return }
\tpast, _ := os.ReadFile("${counter}")
\tos.WriteFile("${counter}", append(past, 'x'), 0o600)
\tif len(past)%2 == 0 { t.Fatal("odd") }`,
      'import "os"',
    ),
};

const rust = (changed) => `pub fn price(n: i64) -> i64 { if n ${changed ? ">" : ">="} 100 { n - 10 } else { n } }
pub fn label(n: i64) -> i64 { ${changed ? "1 / n" : "n"} }
pub fn quit(n: i64) -> i64 { ${changed ? "std::process::exit(n as i32)" : "n"} }
pub fn spin(n: i64) -> i64 { ${changed ? "while n == 0 { std::thread::park() }" : ""} n }
pub fn twice(n: i64) -> i64 { n * 2 }
`;

export const crate = (name, rest = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;
const rustEquals = (name, fn, argument, expected) =>
  `#[test]\nfn ${name}() { assert_eq!(shop::${fn}(${argument}), ${expected}); }\n`;

export const CARGO: Fixture = {
  name: "cargo test",
  command: "cargo test --quiet own",
  filtered: "cargo test -- --skip slow",
  files: {
    ".gitignore": "target/\nCargo.lock\n",
    "Cargo.toml": crate("shop"),
    "src/lib.rs": rust(false),
    "tests/own.rs": rustEquals("own", "price", 1, 1),
  },
  source: "src/lib.rs",
  changed: rust(true),
  path: (name) => `tests/${name}.rs`,
  equals: rustEquals,
  skipped: (name) => `#[test]\n#[ignore]\nfn ${name}() { assert_eq!(shop::price(3), 3); }\n`,
  empty: () => "fn _unused() {}\n",
  flaky: (name, counter) => `#[test]
fn ${name}() {
    if shop::price(100) == 90 { return; }
    let past = std::fs::read_to_string("${counter}").unwrap_or_default();
    std::fs::write("${counter}", past.clone() + "x").unwrap();
    assert!(past.len() % 2 == 1);
}
`,
  timeoutSeconds: 8,
};

const java = (changed) => `package shop;

public class Shop {
    public static int price(int n) { return n ${changed ? ">" : ">="} 100 ? n - 10 : n; }
    public static int label(int n) { return ${changed ? "1 / n" : "n"}; }
    public static int quit(int n) { ${changed ? "System.exit(0);" : ""} return n; }
    public static int spin(int n) { ${changed ? "while (n == 0) java.util.concurrent.locks.LockSupport.park();" : ""} return n; }
    public static int twice(int n) { return n * 2; }
}
`;

export const junitTest = (name, body, mark = "") => `package shop;

import static org.junit.jupiter.api.Assertions.*;
import java.nio.file.*;
import org.junit.jupiter.api.*;

class ${capital(name)}Test {
    @Test ${mark} void ${name}Holds() throws Exception { ${body} }
}
`;
const junitEquals = (name, fn, argument, expected) =>
  junitTest(name, `assertEquals(${expected}, Shop.${fn}(${argument}));`);

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export const pom = (name, rest = "") => `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example.test</groupId><artifactId>${name}</artifactId><version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
  </properties>
  ${rest}
  <build><plugins>${plugin("resources", "3.3.1")}${plugin("compiler", "3.13.0")}${plugin("surefire", "3.3.0")}</plugins></build>
</project>
`;

export const dependsOn = (...more) => `<dependencies>${more.join("")}<dependency>
    <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.11.0</version><scope>test</scope>
  </dependency></dependencies>`;

/** These JVMs live for seconds, so the optimising compiler only costs them time. */
const QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

const JAVA_FILES = {
  "src/main/java/shop/Shop.java": java(false),
  "src/test/java/shop/OwnTest.java": junitEquals("own", "price", 1, 1),
};

export const MAVEN: Fixture = {
  name: "Maven",
  command: "mvn -q test -Dtest=OwnTest",
  files: {
    ".gitignore": "target/\n",
    ".mvn/jvm.config": QUICK_START,
    "pom.xml": pom("shop", dependsOn()),
    ...JAVA_FILES,
  },
  source: "src/main/java/shop/Shop.java",
  changed: java(true),
  path: (name) => `src/test/java/shop/${capital(name)}Test.java`,
  equals: junitEquals,
  skipped: (name) => junitTest(name, "assertEquals(3, Shop.price(3));", "@Disabled"),
  empty: (name) => `package shop;\n\nclass ${capital(name)}Test {}\n`,
  flaky: (name, counter) =>
    junitTest(
      name,
      `if (Shop.price(100) == 90) return;
        Path file = Files.writeString(Path.of("${counter}"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        assertEquals(0, Files.size(file) % 2);`,
    ),
  timeoutSeconds: 20,
};

export const gradleBuild = (rest = "") => `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.11.0'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.11.0'
    ${rest}
}
test { useJUnitPlatform(); jvmArgs '${QUICK_START}'.split(' ') }
`;

export const GRADLE: Fixture = {
  ...MAVEN,
  name: "Gradle",
  command: "gradle test --fail-fast --tests OwnTest",
  files: {
    ".gitignore": "build/\n.gradle/\n",
    "gradle.properties": `org.gradle.jvmargs=${QUICK_START}\norg.gradle.caching=true\n`,
    "settings.gradle": "rootProject.name = 'shop'\n",
    "build.gradle": gradleBuild(),
    ...JAVA_FILES,
  },
  timeoutSeconds: 40,
};
