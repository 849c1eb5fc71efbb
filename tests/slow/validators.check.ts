// What the project ships and prints, checked by other people's validators.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { LAUNCHER, Repo, ROOT, reviewsIn, tempFolder, writeFiles } from "../support/repo.ts";
import { sample } from "../support/sample.ts";
import { CATCH, DIFF, FIXED, PARENT, plan, risk, SHOP, shop } from "../support/shop.ts";
import { needs, TOOLCHAINS } from "../support/toolchains.ts";

const test = sample(3);

test("skills-ref accepts SKILL.md, and would refuse a wrong one", needs("skills-ref"), () => {
  const folder = join(tempFolder(), "jit-review");
  const skill = fs.readFileSync(join(ROOT, "SKILL.md"), "utf8");
  const validate = (text) => {
    writeFiles(folder, { "SKILL.md": text });
    return execFileSync("skills-ref", ["validate", folder], { encoding: "utf8", stdio: "pipe" });
  };
  assert.match(validate(skill), /Valid skill/);
  assert.throws(() => validate(skill.replace("license:", "licence:")), /licence/);
});

test("actionlint accepts the workflows", needs("actionlint"), () => {
  assert.equal(
    execFileSync("actionlint", ["templates/github-workflow.yml", ".github/workflows/checks.yml"], {
      cwd: ROOT,
      encoding: "utf8",
    }),
    "",
  );
});

// The same install brings these schemas and skills-ref.
test("the SARIF and JSON reports are valid against their schemas", needs("skills-ref"), async () => {
  const require = createRequire(join(TOOLCHAINS, "hosts/package.json"));
  const sarifFolder = join(TOOLCHAINS, "hosts/node_modules/@microsoft/jest-sarif");
  const sarifSchema = fs
    .readdirSync(sarifFolder, { recursive: true })
    .find((path) => /sarif-2\.1\.0.*\.json$/.test(path));
  const repo = shop({ "src/café au lait.js": "export {};\n" });
  const review = await repo.start();
  await repo.verify(
    review,
    plan([
      CATCH,
      risk("odd", "assert.equal(price(-1), -1);", { location: "src/café au lait.js:1", risk: "[a](b) {0}" }),
    ]),
  );
  for (const [format, schemaFile] of [
    ["sarif", join(sarifFolder, sarifSchema)],
    ["json", join(ROOT, "references/report.schema.json")],
  ]) {
    const schema = JSON.parse(fs.readFileSync(schemaFile, "utf8"));
    const Ajv = require(
      /draft-04/.test(schema.$schema) ? "ajv-draft-04" : /2020/.test(schema.$schema) ? "ajv/dist/2020" : "ajv",
    );
    const validate = require("ajv-formats")(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    const report = JSON.parse((await repo.run(["report", review, "--format", format])).stdout);
    assert.ok(validate(report), JSON.stringify(validate.errors));
    assert.equal(validate({ ...report, version: "0" }), false);
  }
});

test("the pre-commit recipe stops a commit with a bug, lets its fix through and leaves no review", () => {
  const repo = new Repo(SHOP).write({ "src/price.js": DIFF });
  const bin = tempFolder();
  fs.symlinkSync(LAUNCHER, join(bin, "jit-review"));
  writeFiles(bin, {
    "plan.yaml": stringify(plan([CATCH])),
    "judgements.yaml": stringify({ threshold: { views: { intent: "bug" } } }),
    "agent.sh": `review=$(grep -o '/[^ ]*jit-review-[0-9a-f]*') && cp ${bin}/*.yaml "$review" && jit-review verify "$review" --no-mutants --wait\n`,
  });
  fs.cpSync(join(ROOT, "templates/pre-commit.sh"), join(repo.dir, ".git/hooks/pre-commit"));
  const commit = () => repo.sh(`PATH=${bin}:$PATH AGENT="sh ${bin}/agent.sh" git commit -qam Change`);
  assert.throws(commit, /Judgement: bug/);
  repo.write({ "src/price.js": FIXED });
  commit();
  assert.deepEqual(
    [`${repo.git("show", "HEAD:src/price.js")}\n`, repo.git("status", "--short"), reviewsIn(repo)],
    [FIXED, "", []],
  );
});

test("SARIF calls a review of docs alone successful, and not one whose tests could not run", async () => {
  const repo = new Repo(SHOP).stage({ "README.md": "# Shop" });
  let review = await repo.start();
  const succeeded = async () =>
    (await repo.json(["report", review, "--format", "sarif"])).runs[0].invocations[0].executionSuccessful;
  await repo.verify(review, { intents: [{ intent: "Add a title", invariants: "The code stays" }] });
  assert.equal(await succeeded(), true);
  review = await repo.stage({ "src/price.js": `// Prices.\n${PARENT}` }).start();
  await repo.verify(review, plan([risk("wrong", "assert.fail();")]), { code: 6 });
  assert.equal(await succeeded(), false);
});

const BREAKS = { "src/price.js": PARENT.replace("0.9", "0.8") };

test("the pre-commit tool installs the hook from a git URL, and it stops a broken test", needs("pre-commit"), () => {
  const skill = new Repo({ "README.md": "" });
  for (const path of [".pre-commit-hooks.yaml", "package.json", "package-lock.json", "tsconfig.json", "SKILL.md"])
    fs.cpSync(join(ROOT, path), join(skill.dir, path));
  for (const path of ["scripts", "templates"]) fs.cpSync(join(ROOT, path), join(skill.dir, path), { recursive: true });
  fs.symlinkSync(join(ROOT, "node_modules"), join(skill.dir, "node_modules"));
  skill.sh("git add -A && git commit -qm Skill");
  const hooks = [{ id: "jit-review", args: ["--replay-seconds", "0"] }];
  const repos = [{ repo: `file://${skill.dir}`, rev: skill.git("rev-parse", "HEAD"), hooks }];
  const repo = new Repo({ ...SHOP, ".pre-commit-config.yaml": stringify({ repos }) });
  const home = `PRE_COMMIT_HOME=${tempFolder()}`;
  repo.sh(`${home} pre-commit install`);
  repo.write(BREAKS);
  assert.throws(() => repo.sh(`${home} git commit -qam Change`), /suite-1 at src\/price\.js:2/);
  repo.write({ "src/price.js": `${PARENT}// Prices are in cents.\n` }).sh(`${home} git commit -qam Comment`);
  assert.deepEqual([repo.git("log", "-1", "--format=%s"), reviewsIn(repo)], ["Comment", []]);
});

test("the action annotates a broken test, writes the summary and fails the job", needs("actionlint"), () => {
  const text = fs.readFileSync(join(ROOT, "action.yml"), "utf8");
  const workflow = (input) =>
    `on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: ./\n        with: { ${input}: x }\n`;
  const repo = new Repo({ ...SHOP, "action.yml": text, "good.yml": workflow("target"), "bad.yml": workflow("aim") });
  repo.write({ ".github/workflows/.keep": "" }).sh("actionlint good.yml");
  assert.throws(() => repo.sh("actionlint bad.yml >&2"), /"aim" is not defined/);

  repo.stage(BREAKS).commit();
  const summary = join(tempFolder(), "summary.md");
  const inputs = {
    JIT_TARGET: "HEAD~..HEAD",
    JIT_COMMAND: "",
    JIT_FAIL_ON: "bug",
    JIT_SECONDS: "",
    JIT_SHARED: "false",
  };
  const [step] = parse(text).runs.steps;
  assert.deepEqual(Object.keys(step.env), Object.keys(inputs));
  const { status, stdout } = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], {
    cwd: repo.dir,
    env: { ...repo.env, ...inputs, GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: summary },
    encoding: "utf8",
  });
  assert.equal(status, 1);
  assert.match(stdout, /^jit-review: .*\n::\w+ file=src\/price\.js,line=2,title=jit-review::.*160/);
  assert.match(fs.readFileSync(summary, "utf8"), /^## JIT Review[\s\S]*Not safe/);
});

test("SARIF puts a removed line where it was removed, and keeps a fingerprint when lines move", async () => {
  const marked = async (padding) => {
    const repo = new Repo({ ...SHOP, "src/price.js": `${padding}${PARENT}${"// more\n".repeat(20)}` });
    const review = await repo.stage({ "src/price.js": padding + DIFF }).start();
    await repo.verify(review, plan([{ ...CATCH, location: "src/price.js:20" }]));
    return (await repo.json(["report", review, "--format", "sarif"])).runs[0].results[0];
  };
  const [one, other] = [await marked(""), await marked("// moved\n")];
  assert.ok(one.locations[0].physicalLocation.region.startLine < DIFF.split("\n").length);
  assert.deepEqual(one.partialFingerprints, other.partialFingerprints);
});
