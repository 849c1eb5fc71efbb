// A mocha reporter that records each test as it ends, and the end of each file.

const { describe, record } = require("./record.cjs");

module.exports = function Reporter(runner) {
  const remaining = new Map();
  const files = JSON.parse(process.env.JIT_REVIEW_FILES);
  runner.once("start", () => {
    record({ event: "start" });
    // A filter in a configuration file cannot be switched off from the command line.
    if (!process.env.JIT_REVIEW_OWN) runner.grep(/.*/, false);
    runner.suite.eachTest(({ file }) => remaining.set(file, (remaining.get(file) ?? 0) + 1));
  });
  // Another file's `only` or failing hook can keep a file's tests from running, and then that file has no end.
  runner.once("end", () => {
    const isWhole = files.length === 1 || (process.env.JIT_REVIEW_OWN && !runner.failures);
    for (const file of files) if (isWhole || remaining.get(file) === 0) record({ event: "end", file });
  });
  runner.on("pass", ({ file }) => record({ event: "case", file, status: "passed" }));
  runner.on("pending", ({ file }) => record({ event: "case", file, status: "skipped" }));
  runner.on("fail", (test, error) => {
    const { expected, actual, ...plain } = describe(error);
    const thrown = error?.showDiff === false ? plain : { ...plain, expected, actual };
    // A set-up file's hook fails for every file.
    const file = test.type === "hook" && !files.includes(test.file) ? undefined : test.file;
    record({ event: "case", file, status: "failed", name: test.fullTitle?.(), error: thrown });
  });
  runner.on("test end", ({ file }) => remaining.set(file, remaining.get(file) - 1));
  // A file has ended when a test of another begins after its last, for by then its hooks have run too.
  let current;
  runner.on("test", ({ file }) => {
    if (current !== file && remaining.get(current) === 0) record({ event: "end", file: current });
    current = file;
  });
};
