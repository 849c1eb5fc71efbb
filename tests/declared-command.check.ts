// Reading the declared test command from instruction files.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { findBuildCommand, findDeclaredCommand } from "../scripts/command/declared-command.ts";
import { agentsMd, tempFolder, writeFiles } from "./support/repo.ts";

function declared(files, changed = ["src/a.js"]) {
  const root = tempFolder();
  writeFiles(root, files);
  return findDeclaredCommand(root, changed);
}

/** The command when it is taken, the list when the user is asked, and null when there is none. */
function answer(text) {
  const result = declared({ "AGENTS.md": text });
  return result.found === "one" ? result.candidate.command : (result.candidates?.map((each) => each.command) ?? null);
}

const fence = (...lines) => `\`\`\`sh\n${lines.join("\n")}\n\`\`\`\n`;
const DEV = "## Development Commands\n\n";

test("a line that is labelled as the tests is taken whatever the program", () => {
  for (const command of [
    ...["sh run.sh", "node --test test/", "./check", "npm run lint && npm test", "cd web && npx vitest run", "make"],
    ...[".venv/bin/python -m pytest tests", "pytest", "frob verify-all", "node --test a.js", "pytest --cov=shop"],
    ...["/opt/py/bin/python -u -m unittest discover -s tests", "mvn -q test", "node --test 'test/**/*.js'", "true"],
    ...["node -e 'process.exit(0)'", "npx jest --watchAll=false", "go test ./...", "npx vitest run --no-watch"],
    ...["npm run build && node run.js", "/opt/bin/runner", "npm install && npm test", "go test -run . -race ./..."],
    ...[
      'for f in test/*.js; do node "$f" || exit 1; done',
      "ruby -Itest test/all.rb",
      "bin/suite --all",
      "t/run.pl -j4",
    ],
  ]) {
    assert.equal(answer(agentsMd(command)), command);
  }
});

for (const [sentence, text, expected] of [
  ["a lone test command in a fence is taken", DEV + fence("$ mix test"), "mix test"],
  ["every item of a row of examples is only offered", "Run tests (e.g. `tox`, `go test`).", ["tox", "go test"]],
  ["a comment labels the command below it", DEV + fence("# Build", "./b", "", "# Run the tests", "./t"), "./t"],
  ["a table row labels its command", "| Task | Command |\n|-|-|\n| Lint | `./l` |\n| Tests | `./t` |\n", "./t"],
  ["a script under a heading about tests is only offered", `${DEV}### Tests\n\n${fence("./run-all")}`, ["./run-all"]],
  ["indented text is read like a fence", "Run the suite:\n\n    bundle exec rspec\n", "bundle exec rspec"],
  ["a command without backticks is read", `${DEV}- Build: make\n- Test: make test\n`, "make test"],
  ["a list item that is only a command is read", "- To run the tests:\n  - yarn test\n", "yarn test"],
  ["a tag names its content", "<rules>\n<test_command>tox -q</test_command>\n</rules>\n", "tox -q"],
  ["a label in another language counts", "## コマンド\n\n- テスト: `./kensa`\n", "./kensa"],
  ["a cd earlier in the fence stays in front", DEV + fence("cd api", "pytest"), "cd api && pytest"],
  ["a forbidden command loses", "Never run `bun test`. Use `bun run test`.\n", "bun run test"],
  ["the command that is replaced loses", "Run `just test` instead of `cargo test`.\n", "just test"],
  ["a command after NOT loses", "Use `pnpm test`, NOT `npm test`.\n", "pnpm test"],
  ["a list of prohibitions declares nothing", "Do not run:\n\n- `npm test`\n", null],
  ["a reminder is no prohibition", "Never commit without running `npm test`.\n", "npm test"],
  ["a commented-out line declares nothing", "<!--\n- Test: `npm test`\n-->\n", null],
  ["a chat command is no shell command", `${DEV}- \`/test\` - Run tests\n`, null],
  ["a folder or a pattern is no command", "- Tests: `tests/`\n- Tests: `*.spec.ts`\n- Test: `a.test.js`\n", null],
  ["watchers never count", `${DEV}- Test: \`jest --watch\`\n- Test: \`jest -u\`\n- Test: \`jest <file>\`\n`, null],
  ["a command described as watching is not taken", `${DEV}- \`npm test\` - watch mode\n`, ["npm test"]],
  ["a single pass beats a watcher", DEV + fence("npm test # watch", "npm run test:run # once"), "npm run test:run"],
  [
    "a plain test beside test:e2e is no doubt",
    DEV + fence("npm test # unit and integration", "npm run test:e2e"),
    "npm test",
  ],
  ["test:e2e does not win by its label", "- `npm test`: with coverage\n- Tests: `npm run test:e2e`\n", "npm test"],
  ["variants lose", DEV + fence("npm run test:e2e", "npm test -- a.js", "npm run test:cov", "npm test"), "npm test"],
  ["an end-to-end suite alone is only offered", DEV + fence("npx playwright test"), ["npx playwright test"]],
  ["a lone selection under Development Commands is taken", DEV + fence("pytest tests/core"), "pytest tests/core"],
  ["a warning about another command casts no doubt", "- Test: `tox` - never run `tox -e live`\n", "tox"],
  ["a command that is said not to work is only offered", "`npm test` is not configured.\n", ["npm test"]],
  ["a file named for watching is no watcher", agentsMd("node watcher/update.js"), "node watcher/update.js"],
  ["a phrase that ends in test is no command", `${DEV}- every test\n`, null],
  ["test beats check", `${DEV}- Check: \`make check\`\n- Test: \`make test\`\n`, "make test"],
  ["check is taken when there is no test", `${DEV}- Check: \`make check\`\n`, "make check"],
  ["a type check is no test command", `${DEV}- \`npm run check\` - Check types\n`, null],
  ["Development Commands comes first", `## CI\n\n${fence("tox")}\n${DEV}- Test: \`./t\`\n`, "./t"],
  ["spellings of one command are one", DEV + fence("pytest", "pytest -v"), "pytest"],
  ["alternatives are asked about", `${DEV}- Test: \`./t\` or \`go test ./...\`\n`, ["go test ./...", "./t"]],
  ["a framework's name is only offered", "## Stack\n\n- Testing: `vitest`\n", ["vitest"]],
  ["a command to run elsewhere is only offered", "Run these from `app/`:\n\n- `npm test`\n", ["npm test"]],
  ["an example is only offered", "Run the project's tests (e.g. `npm test`).\n", ["npm test"]],
  ["a plain command for part of the suite is not taken", "- E2E tests: `npm test`\n", ["npm test"]],
]) {
  test(sentence, () => assert.deepEqual(answer(text), expected));
}

test("the nearest file wins, and folders that disagree go to their common ancestor", () => {
  const nested = { "web/AGENTS.md": agentsMd("npm test"), "api/claude.md": agentsMd("pytest"), "lib/AGENTS.md": "Hi" };
  const all = { ...nested, "AGENTS.md": agentsMd("make test") };
  assert.deepEqual(declared(all, ["web/src/a.js", "README.md"]).candidate, {
    command: "npm test",
    cwd: "web",
    source: "web/AGENTS.md:5",
  });
  assert.equal(declared(all, ["lib/a.js"]).candidate.command, "make test");
  assert.equal(declared(all, ["web/a.js", "api/a.py"]).candidate.command, "make test");
  assert.equal(declared(nested, ["web/a.js", "api/a.py"]).candidates.length, 2);
});

test("a build command is taken only when one is clearly declared", () => {
  for (const [text, expected] of [
    ["- Build: `make web`\n- Test: `make test`", "make web"],
    [fence("# Build the project", "./b", "# Test", "./t"), "./b"],
    ["- Build: `make web` or `make all`", undefined],
    ["- Build: `tsc --watch`", undefined],
    ["- Build: `docker build .`", undefined],
    ["- Build the docs: `make docs`", undefined],
    ["Never build: `make web`", undefined],
    [`- Build: \`make web\`\n\n${"> ".repeat(50)}a`, undefined],
  ]) {
    const root = tempFolder();
    writeFiles(root, { "AGENTS.md": DEV + text });
    assert.equal(findBuildCommand(root, ["a.js"])?.command, expected, text);
  }
});

test("AGENTS.md comes before CLAUDE.md", () => {
  assert.equal(declared({ "AGENTS.md": "Run `tox`.", "CLAUDE.md": agentsMd("nox") }).candidate.command, "tox");
});

test("imports and links are followed through cycles, but not out of the repository", () => {
  const files = { "CLAUDE.md": "See @docs/a.md.", "docs/a.md": "@../CLAUDE.md\n@b.md", "docs/b.md": agentsMd("tox") };
  assert.deepEqual(declared(files).candidate, { command: "tox", cwd: "", source: "docs/b.md:5" });
  const outer = tempFolder();
  writeFiles(outer, { "far.md": agentsMd("nox"), "repo/CLAUDE.md": "@../far.md", "repo/in.md": agentsMd("tox") });
  symlinkSync("../far.md", join(outer, "repo/agents.md"));
  assert.equal(findDeclaredCommand(join(outer, "repo"), []).found, "none");
  symlinkSync("in.md", join(outer, "repo/AGENTS.md"));
  assert.equal(findDeclaredCommand(join(outer, "repo"), []).candidate.command, "tox");
});

test("a mark, CRLF, UTF-16 and capitals change nothing", () => {
  const text = `\ufeff## DEVELOPMENT COMMANDS\r\n\r\n- TEST: \`./t\`\r\n`;
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le")]) {
    assert.deepEqual(declared({ "Agents.md": bytes }).candidate, { command: "./t", cwd: "", source: "Agents.md:3" });
  }
});

test("a huge file, deep nesting and a long chain of imports are refused", () => {
  const chain = Object.fromEntries([0, 1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, `@${n + 1}.md`]));
  for (const text of [
    "a".repeat(600_000),
    `${"> ".repeat(50_000)}a`,
    `${"- ".repeat(30)}a`,
    "@0.md",
    "@a ".repeat(6000),
  ]) {
    assert.throws(() => declared({ ...chain, "AGENTS.md": text }), { kind: "badInput" });
  }
});

test("whatever the text, a candidate is written on the line that it cites", () => {
  const pieces = [
    "\n",
    "\n\n",
    "- ",
    "> ",
    "# ",
    "```",
    "`",
    "|",
    "Test: ",
    " `tox` ",
    " `go test` ",
    "<a>",
    "**",
    " or ",
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), (parts) => {
    const lines = parts.join("").split("\n");
    const result = declared({ "AGENTS.md": lines.join("\n") });
    for (const { command, source } of result.candidates ?? (result.candidate ? [result.candidate] : [])) {
      assert.ok(lines[Number(source.split(":")[1]) - 1].includes(command.split(" ")[0]));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test("a mode that waits for a person is barred, but not a file or package with its word in the name", () => {
  for (const command of [
    "node --test my-ui-steps.test.js",
    "pnpm --filter shop-ui test",
    "node --test watch-all.test.js",
  ])
    assert.equal(answer(agentsMd(command)), command);
  for (const command of [
    "npx vitest --ui",
    "npm run test:ui",
    "npm run test-ui",
    "npm run test:unit-ui",
    "yarn tests-unit-ui",
    "npx jest --watch",
    "npm run watch-tests",
  ])
    assert.equal(answer(agentsMd(command)), null, command);
});
