// A small node:test project whose diff breaks one boundary, and tests to put in plans for it.

import { agentsMd, planOf, Repo } from "./repo.ts";

export const PARENT = "export function price(total) {\n  return total >= 100 ? total * 0.9 : total;\n}\n";
export const DIFF =
  "export function price(total) {\n  if (total < 0) return 0;\n  return total > 100 ? total * 0.9 : total;\n}\n";
export const FIXED = DIFF.replace("> 100", ">= 100");

const HEAD = 'import assert from "node:assert/strict";\nimport fs from "node:fs";\nimport test from "node:test";\n';

export const testCode = (body, imports = 'import { price } from "../src/price.js";') =>
  `${HEAD}${imports}\ntest("case", async (t) => {\n  ${body}\n});\n`;

/** A risk for `planOf`, whose test runs `body`. */
export const risk = (name, body, more = {}) => ({ name, path: `test/${name}.test.js`, code: testCode(body), ...more });

export const mutant = (find, replace) => ({ mutant: { file: "src/price.js", find, replace } });

export const CATCH = risk("threshold", "assert.equal(price(100), 90);", mutant("total * 0.9", "total * 0.5"));

export const plan = (risks, intent = {}) => planOf("src/price.js:3", risks, intent);

export const SHOP = {
  "AGENTS.md": agentsMd("node --test"),
  "package.json": '{ "type": "module" }\n',
  ".gitignore": "node_modules/\n",
  "src/price.js": PARENT,
  "test/price.test.js": testCode("assert.equal(price(200), 180);"),
};

/** The project with the regression staged. */
export const shop = (files = {}, name = "repo") =>
  new Repo({ ...SHOP, ...files }, name).stage({ "src/price.js": DIFF });

/** A test body that counts its runs in a file, as `n` from 1. */
export const counting = (file) =>
  `fs.appendFileSync(${JSON.stringify(file)}, "x"); const n = fs.statSync(${JSON.stringify(file)}).size;`;
