// A jest reporter that records each file's results as soon as that file has run.

const { describe, record } = require("./record.cjs");

function thrownBy({ failureDetails: [detail] = [], failureMessages: [stack = ""] }) {
  const { expected, actual, name, pass } = detail?.matcherResult ?? {};
  // Other matchers keep values there that were never compared as such.
  const compares = /^to(Be|Equal|StrictEqual)$/.test(name) && !pass;
  const values = compares ? describe({ expected, actual }) : {};
  return { ...values, name: "", message: stack, stack, kind: detail?.matcherResult ? "assertion" : undefined };
}

module.exports = class Reporter {
  onTestStart({ path: file }) {
    record({ event: "start", file });
  }

  onTestResult({ path: file }, { testResults, testExecError, failureMessage }) {
    for (const each of testResults) {
      // A test made with `test.failing` passes by failing.
      const passed = each.status === "passed" && !each.failing;
      const status = each.status === "failed" ? "failed" : passed ? "passed" : "skipped";
      record({
        event: "case",
        file,
        status,
        name: each.fullName,
        error: status === "failed" ? thrownBy(each) : undefined,
      });
    }
    if (testExecError && !/must contain at least one test/.test(testExecError.message)) {
      const stack = failureMessage ?? testExecError.stack;
      const syntax = /^\s*SyntaxError: .*/m.exec(stack)?.[0];
      const message = syntax ?? (testExecError.message || stack.replace(/^.*Test suite failed to run/, ""));
      const error = { message, stack, kind: testResults.length > 0 ? "error" : "load" };
      record({ event: "case", file, status: "failed", error });
    }
    record({ event: "end", file });
  }

  onRunComplete() {
    record({ event: "finished" });
  }
};
