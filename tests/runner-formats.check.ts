// Seeded properties of the readers behind the Python, Go, Rust and Java runners, and the commands that each claims.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { cargoMessages } from "../scripts/runners/cargo.ts";
import { readJunit } from "../scripts/runners/formats/junit.ts";
import { libtestOutcome } from "../scripts/runners/formats/libtest.ts";
import { blame } from "../scripts/runners/formats/outcomes.ts";
import { goOutcome, parseGoRun } from "../scripts/runners/go/events.ts";
import { parseProfile } from "../scripts/runners/go/profile.ts";
import { goErrors, testNamesIn } from "../scripts/runners/go.ts";
import { classesIn, jvmErrors } from "../scripts/runners/jvm/reports.ts";
import { OTHER_LANGUAGES } from "../scripts/runners/other-languages.ts";
import { outcomeOf, parseEvents } from "../scripts/runners/python/events.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 11 });
const exit = { code: 0, timedOut: false, output: "", log: "", ms: 1 };
const word = fc.stringMatching(/^[A-Z][a-z0-9_]{1,8}$/);
const sentence = fc.stringMatching(/^[a-z][a-z<>&"' é]{0,30}[a-z]$/);
const statuses = fc.array(fc.constantFrom("passed", "failed", "skipped"), { minLength: 1, maxLength: 6 });
const overall = (all) => ["failed", "passed", "skipped"].find((status) => all.includes(status));
const cutAt = (text, share) => text.slice(0, Math.floor((text.length * share) / 100));
const share = fc.nat(99);

test("a JUnit report gives back its cases and messages, and a part of one gives nothing", () => {
  holds(statuses, sentence, share, (all, message, part) => {
    const escaped = message.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
    const inner = {
      passed: "",
      skipped: "<skipped/>",
      failed: `<error message="${escaped}"><![CDATA[${message}]]></error>`,
    };
    const cases = all.map((status, at) => `<testcase name="t${at}" time="1,000.5">${inner[status]}</testcase>`);
    const xml = `<?xml version="1.0"?><testsuite name="s" file="f">${cases.join("")}</testsuite>`;
    const read = readJunit(xml);
    assert.deepEqual(
      read.map(({ status }) => status),
      all,
    );
    for (const { problem, file, ms } of read) {
      assert.deepEqual(
        [file, ms, problem?.message ?? message, problem?.text ?? message],
        ["f", 1000500, message, message],
      );
    }
    assert.equal(readJunit(cutAt(xml, part)), undefined);
  });
});

test("Python events give the file's status, and a record cut short never gives a pass", () => {
  holds(statuses, share, (all, part) => {
    const fields = { file: "f", ms: 1, kind: "assertion", message: "m", detail: "" };
    const text = ["running", ...all, "done"].map((event) => JSON.stringify({ event, ...fields })).join("\n");
    assert.equal(outcomeOf("f", parseEvents(text), exit, true).status, overall(all));
    assert.notEqual(outcomeOf("f", parseEvents(cutAt(text, part)), exit, true)?.status, "passed");
  });
});

test("Go events give the file's status, and a stream cut short never gives a lone file a pass", () => {
  holds(statuses, sentence, share, (all, message, part) => {
    const events = all.flatMap((status, at) => {
      const [Test, Action] = [`Test${at}`, status.slice(0, 4)];
      const lines = [`    a_test.go:3: ${message}\n`, `--- ${Action.toUpperCase()}: ${Test} (0.00s)\n`];
      return [
        { Action: "run", Test },
        ...lines.map((Output) => ({ Action: "output", Test, Output })),
        { Action, Test },
      ];
    });
    const text = [...events, { Action: all.includes("failed") ? "fail" : "pass" }]
      .map((each) => JSON.stringify(each))
      .join("\n");
    const names = all.map((_, at) => `Test${at}`);
    const outcome = goOutcome(parseGoRun(text), names, exit, true);
    assert.equal(outcome.status, overall(all));
    if (outcome.failure) assert.equal(outcome.failure.message, message.replace(/ +/g, " "));
    assert.notEqual(goOutcome(parseGoRun(cutAt(text, part)), names, exit, true).status, "passed");
  });
});

test("libtest's summary gives the file's status, and output without one never gives a pass", () => {
  holds(statuses, sentence, (all, message) => {
    const count = (status) => all.filter((each) => each === status).length;
    const panic = `---- t stdout ----\n\nthread 't' panicked at tests/a.rs:1:1:\n${message}\nnote: run with\n`;
    const head = `running ${all.length} tests\n${count("failed") ? panic : ""}`;
    const summary = `test result: ok. ${count("passed")} passed; ${count("failed")} failed; ${count("skipped")} ignored; 0 measured`;
    const outcome = libtestOutcome(head + summary, "tests/a.rs", exit);
    assert.equal(outcome.status, overall(all));
    if (outcome.failure) assert.equal(outcome.failure.message, message.replace(/ +/g, " "));
    assert.equal(libtestOutcome(head, "tests/a.rs", exit).status, "failed");
  });
});

test("a line of a Go profile is hit when any block on it ran", () => {
  holds(fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.nat(3), fc.nat(2)), { minLength: 1 }), (blocks) => {
    const profile = blocks.map(([first, more, count]) => `m/a.go:${first}.1,${first + more}.2 1 ${count}`).join("\n");
    const { hit, missed } = parseProfile(`mode: count\n${profile}`, new Map([["m/a.go", "a.go"]]))["a.go"];
    for (let line = 1; line < 13; line++) {
      const over = blocks.filter(([first, more]) => first <= line && line <= first + more);
      assert.equal(
        hit.includes(line),
        over.some(([, , count]) => count > 0),
      );
      assert.equal(missed.includes(line), over.length > 0 && !hit.includes(line));
    }
  });
});

test("test names, class names and compile errors are read from sources and compiler output", () => {
  holds(word, sentence, fc.nat(999), (name, message, line) => {
    const go = `func Test${name}x(t *testing.T) {}\nfunc Testing() {}\nfunc TestMain(m *testing.M) {}\n`;
    assert.deepEqual(testNamesIn(go), [`Test${name}x`]);
    const java = `package a.b;\n@Tag("x") final class ${name} {\n  class Inner {}\n}`;
    assert.deepEqual(classesIn(java, "Other.java"), [`a.b.${name}`]);
    const found = (file, inTest) => [{ file, message: `${message} (line ${line})`, inTest }];
    assert.deepEqual(
      goErrors(`# m\n./${name}_test.go:${line}:2: ${message}\n`, "/t", "/t/p"),
      found(`p/${name}_test.go`, true),
    );
    const main = `src/main/java/test/${name}.java`;
    assert.deepEqual(jvmErrors(`[ERROR] /t/${main}:[${line},2] ${message}\n`, "/t"), found(main, false));
    assert.deepEqual(
      jvmErrors(`/t/src/test/A.java:${line}: error: ${message}\n`, "/t"),
      found("src/test/A.java", true),
    );
  });
});

test("arbitrary text is never read as a pass, and never makes a reader throw", () => {
  holds(fc.array(fc.oneof(fc.string(), fc.json())), (lines) => {
    const text = lines.join("\n");
    assert.equal(readJunit(text), undefined);
    assert.deepEqual(cargoMessages(text), []);
    assert.notEqual(libtestOutcome(text, "a.rs", exit).status, "passed");
    assert.notEqual(goOutcome(parseGoRun(text), ["TestA"], exit, true)?.status, "passed");
    assert.notEqual(outcomeOf("f", parseEvents(text), { ...exit, output: text }, true)?.status, "passed");
    for (const runner of OTHER_LANGUAGES) assert.deepEqual(runner.failures(text, { cwd: "/" }, "/"), []);
  });
});

test("a compile error fails all files from production code, one from its own, and none from an existing test", () => {
  const statusesFor = (file, inTest) =>
    Object.fromEntries(
      [...blame([{ file, inTest, message: "m" }], ["a", "b"], ["a", "b"], "")].map(([name, { status }]) => [
        name,
        status,
      ]),
    );
  assert.deepEqual(statusesFor("main", false), { a: "failed", b: "failed" });
  assert.deepEqual(statusesFor("a", true), { a: "failed" });
  assert.deepEqual(statusesFor("old", true), { a: "absent", b: "absent" });
});

test("each runner claims the commands that run its tests, and no others", () => {
  const claims = {
    pytest: ["pytest -x", ".venv/bin/py.test", "python3.12 -X dev -W error -m pytest", "python -mpytest"],
    unittest: ["python -B -m unittest discover"],
    "go test": ["go test ./...", "go -C api test", "gotestsum --format dots -- -race ./..."],
    "cargo test": ["cargo +nightly test", "cargo --locked t", "cargo nextest run"],
    maven: ["./mvnw -B clean verify", "mvn -pl core test"],
    gradle: ["./gradlew :app:test", "gradle check"],
    none: [
      "python tool.py -m pytest",
      "go vet ./...",
      "cargo test --no-run",
      "mvn install -DskipTests",
      "mvn -pl test compile",
      "gradle build -x test",
    ],
  };
  for (const [name, commands] of Object.entries(claims)) {
    for (const command of commands) {
      assert.equal(OTHER_LANGUAGES.find((runner) => runner.claims(command.split(" ")))?.name ?? "none", name, command);
    }
  }
});
