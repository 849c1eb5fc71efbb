// Seeded properties of the code that edits, parses and escapes text.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import fc from "fast-check";
import { marked } from "marked";
import { allFormsOf, masked, secretsIn } from "../scripts/base/secrets.ts";
import { Stop } from "../scripts/base/stop.ts";
import { codeSpan, fenced, oneLine, printable, prose, shellLine } from "../scripts/base/text.ts";
import { parseHunks } from "../scripts/git/hunks.ts";
import { planSchema } from "../scripts/model/plan.ts";
import { YamlInput } from "../scripts/model/yaml-input.ts";
import { applyEdit } from "../scripts/trees/edit.ts";
import { tempFolder, writeFiles } from "./support/repo.ts";

fc.configureGlobal({ seed: 20_261_225, numRuns: 500 });

const textOf = (units, more = {}) => fc.array(fc.constantFrom(...units), more).map((parts) => parts.join(""));

test("an edit applies exactly when its text occurs once, overlaps counted, and changes nothing else", () => {
  const text = (more) => textOf(["a", "b", "$&", ".", "é", "\n"], more);
  fc.assert(
    fc.property(text({ maxLength: 12 }), text({ minLength: 1, maxLength: 3 }), text(), (content, find, replace) => {
      const places = [...content.split("").keys()].filter((at) => content.startsWith(find, at));
      const result = applyEdit(Buffer.from(content), { find, replace });
      if (places.length !== 1) assert.deepEqual([result.applied, result.matches.length], [undefined, places.length]);
      else
        assert.equal(
          result.applied.toString(),
          content.slice(0, places[0]) + replace + content.slice(places[0] + find.length),
        );
    }),
  );
});

test("an edit keeps bytes that are no UTF-8, and a file's CRLF line ends", () => {
  const bytes = fc.uint8Array({ min: 128 }).map((each) => Buffer.from(each));
  fc.assert(
    fc.property(bytes, bytes, (head, tail) => {
      const around = (middle) => Buffer.concat([head, Buffer.from(middle), tail]);
      assert.deepEqual(applyEdit(around("a\r\nb"), { find: "a\nb", replace: "c\nd" }).applied, around("c\r\nd"));
    }),
  );
  assert.equal(applyEdit(Buffer.from("a\r\nb"), { find: "\nb", replace: "" }).applied.toString(), "a");
});

test("the hunks read from git's patch rebuild the new file from the old", () => {
  const folder = tempFolder();
  const lines = fc.array(fc.constantFrom("x", "y", "-- a/z", "++ b/z", "@@ -1 +1 @@", "\\ no", ""), { minLength: 1 });
  const name = fc.constantFrom("plain", "with space", 'quo"te', "é\ttab");
  fc.assert(
    fc.property(lines, lines, name, (before, after, path) => {
      writeFiles(folder, { [join("a", path)]: `${before.join("\n")}\n`, [join("b", path)]: `${after.join("\n")}\n` });
      const args = [
        "-c",
        "core.quotePath=false",
        "diff",
        "--no-index",
        "--no-prefix",
        "-U0",
        join("a", path),
        join("b", path),
      ];
      const rebuilt = [...before];
      const hunks = parseHunks(spawnSync("git", args, { cwd: folder, encoding: "utf8" }).stdout).get(path) ?? [];
      for (const { parentLine, removed, added } of hunks.toReversed())
        rebuilt.splice(parentLine - Math.min(1, removed.length), removed.length, ...added);
      assert.deepEqual(rebuilt, after);
    }),
    { numRuns: 60 },
  );
});

test("any text is either a plan or a stop with line numbers", () => {
  const pieces = [
    "intents:",
    "\n",
    "  ",
    "- ",
    "intent: ",
    "invariants: ",
    "risks:",
    "x",
    "[",
    "{",
    "&a ",
    "*a",
    "|",
    '"',
    ": ",
    "!!int ",
    "---",
    "? ",
  ];
  fc.assert(
    fc.property(textOf(pieces, { maxLength: 25 }), (text) => {
      try {
        const input = new YamlInput("plan.yaml", text, "hint");
        const parsed = input.check(planSchema);
        input.finish();
        assert.ok(Array.isArray(parsed.intents));
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        assert.ok(error.detail.problems.every(({ line }) => line >= 1 && line <= text.split("\n").length));
      }
    }),
  );
});

const markup = textOf(
  [
    "*",
    "**",
    "_",
    "`",
    "``",
    "[",
    "](",
    ")",
    "]",
    "<",
    "b>",
    "<!--",
    "!",
    "#",
    "- ",
    "1. ",
    "> ",
    "~",
    "\\",
    "&amp;",
    "a",
    " ",
    "\n",
    "|",
    ":",
  ],
  { maxLength: 14 },
);

test("text in Markdown never becomes markup", () => {
  fc.assert(
    fc.property(markup, (text) => {
      const tags = (markdown) =>
        marked
          .parse(markdown)
          .match(/<[^>]*>/g)
          .filter((tag) => !/^<\/?code>$/.test(tag))
          .join("");
      assert.equal(tags(`- ${prose(`${text}.`)} and ${codeSpan(text)}`), "<ul><li></li></ul>", prose(text));
      assert.deepEqual(
        marked.lexer(fenced(text)).map(({ type }) => type),
        ["code"],
      );
    }),
    { numRuns: 3000 },
  );
  assert.equal(prose("price(100) of a_b is 2 * 3 < `x[0]`"), "price(100) of a_b is 2 * 3 < `x[0]`");
});

test("text on the terminal has no control characters", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary-ascii" }),
      (text) => !/[^\P{Cc}\n\t]/u.test(printable(text)) && !oneLine(text).includes("\n"),
    ),
  );
});

test("words in a command reach the program as they are", () => {
  const words = fc.array(textOf(["a", " ", "'", '"', "$(x)", "`", "\\", "*", "\n", ";", "~"]), { minLength: 1 });
  fc.assert(
    fc.property(words, (given) =>
      assert.deepEqual(
        execFileSync("sh", ["-c", `printf '%s\\0' ${shellLine(given)}`], { encoding: "utf8" })
          .split("\0")
          .slice(0, -1),
        given,
      ),
    ),
    { numRuns: 60 },
  );
});

test("secrets are masked whole, shortened or inside a URL, and other settings are left alone", () => {
  const secrets = secretsIn({
    API_KEY: "sk-0123456789abcdefghij",
    DATABASE_URL: "postgres://app:s3cret@db/x",
    HOME: "/home/app",
    USE_AUTH: "false",
    PWD: "/srv/project",
  });
  const seen = {
    deep: [
      "sk-0123456789abcdefghij",
      "'sk-01234567...abcdefghij'",
      "postgres://app:s3cret@db/x",
      "/home/app false /srv/project",
    ],
  };
  assert.deepEqual(masked(seen, allFormsOf(secrets)).deep, [
    "[masked]",
    "'[masked]...[masked]'",
    "postgres://app:[masked]@db/x",
    "/home/app false /srv/project",
  ]);
});
