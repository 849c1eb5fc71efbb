// The docs name only links, files and flags that exist, and the repository is safe to copy into a project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { marked } from "marked";
import { parse } from "yaml";
import { GRANTS } from "../scripts/steps/step.ts";
import { LAUNCHER, ROOT } from "./support/repo.ts";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const run = (...args) => execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
const files = fs
  .readdirSync(ROOT)
  .filter((name) => !/^(node_modules|\.git|\.compiled|\.toolchains)$/.test(name))
  .flatMap((name) =>
    fs.statSync(join(ROOT, name)).isDirectory()
      ? fs.readdirSync(join(ROOT, name), { recursive: true }).map((path) => join(name, path))
      : [name],
  )
  .filter((path) => !path.startsWith("evals/results"));
const docs = files.filter((path) => /^(references\/|docs\/)?[^/]*\.md$/.test(path));

function tokensOf(path, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(path)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

test("every link leads to a file and a heading that exist, and the README links every page", () => {
  const anchorOf = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const links = docs.flatMap((doc) =>
    tokensOf(doc, "link")
      .filter(({ href }) => !/^https?:/.test(href))
      .map(({ href }) => [doc, href]),
  );
  assert.ok(links.length > 30);
  for (const [doc, href] of links) {
    const [path, anchor] = href.split("#");
    const target = path ? join(dirname(doc), path) : doc;
    assert.ok(fs.existsSync(join(ROOT, target)), `${doc} links to ${href}`);
    if (anchor) assert.ok(tokensOf(target, "heading").map(anchorOf).includes(anchor), `${doc} links to ${href}`);
  }
  for (const page of docs.filter((doc) => doc.includes("/"))) assert.ok(read("README.md").includes(`(${page})`), page);
});

test("every file of the project that the docs name exists", () => {
  const own =
    /(?<![\w/.-])(?:(?:scripts|templates|references|evals|tools|\.ci)\/[\w./-]*|tests\/[\w./-]*\.check\.ts)(?![\w*<])/g;
  // Examples of a user's own files, what a run writes, and placeholders.
  const others = /^scripts\/test\.sh$|^evals\/results|NAME/;
  const named = docs.flatMap((doc) => tokensOf(doc, "codespan", "code").flatMap(({ text }) => text.match(own) ?? []));
  assert.ok(named.length > 20);
  assert.deepEqual(
    named.filter((path) => !others.test(path) && !fs.existsSync(join(ROOT, path))),
    [],
  );
});

test("every flag that the docs give a step exists, and every flag of a step is in the manual", () => {
  const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
  const steps = Object.keys(GRANTS).filter((step) => step !== "work" && step !== "hook");
  const help = Object.fromEntries(steps.map((step) => [step, flagsIn(run(LAUNCHER, step, "--help"))]));
  const ours = [
    ...Object.values(help).flat(),
    ...flagsIn(run("--import", "tsx", "evals/cli.ts", "run", "--help")),
    ...flagsIn(read("evals/cli.ts")),
    "--quick",
    "--once",
    "--full",
    ...flagsIn(run(LAUNCHER, "--help")),
  ];
  const command = new RegExp(`^\\s*(?:jit |jit-review |node \\S*jit\\.mjs )?(${steps.join("|")}) ([^|]*)`);
  // These pages are about other programs, whose flags stand alone there too.
  const foreign = /runners|stacks|trees|declared-command|risks|evals/;
  for (const doc of docs) {
    for (const line of tokensOf(doc, "codespan", "code").flatMap(({ text }) => text.split("\n"))) {
      const [, step, rest] = command.exec(line) ?? [];
      const known = step ? help[step] : /^--[a-z]/.test(line) && !foreign.test(doc) ? ours : undefined;
      for (const flag of known ? flagsIn(rest ?? line) : []) assert.ok(known.includes(flag), `${doc}: ${line}`);
    }
  }
  const manual = flagsIn(read("references/steps.md") + read("references/install.md"));
  assert.deepEqual(
    Object.values(help)
      .flat()
      .filter((flag) => !manual.includes(flag)),
    [],
  );
});

test("SKILL.md is within its limits, and shows the report's skeleton as it is", () => {
  const skill = read("SKILL.md");
  assert.ok(skill.split("\n").length <= 250 && Buffer.byteLength(skill) < 10_000);
  const { name, description, license, compatibility, metadata, ...others } = parse(skill.split("---\n")[1]);
  assert.deepEqual(
    [name, Object.keys(others), metadata.version],
    ["jit-review", ["allowed-tools"], JSON.parse(read("package.json")).version],
  );
  assert.ok(description.length <= 1024);
  assert.ok(skill.includes(read("templates/report.md")));
});

test("the JSON Schema is the one that the code gives", () => {
  assert.equal(read("references/report.schema.json"), run("--import", "tsx", "tools/report-schema.ts"));
});

test("no file is one that a project's runner or host would pick up", () => {
  const collected =
    /[._-](test|spec)\.\w+$|\.(test|spec)\.|(^|\/)(test[_.-][^/]*|conftest\.py|test|__tests__|case\.yaml|prompt\.md)$|\/SKILL\.md$|\.go$/;
  assert.deepEqual(
    files.filter((path) => collected.test(path)),
    [],
  );
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});
