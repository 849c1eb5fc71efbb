// Preloaded into a test's process, to record an uncaught error or a call of process.exit, which reporters miss.

const { isMainThread } = require("node:worker_threads");

// Processes that the test itself starts inherit the preload, but not the test file among their arguments.
const subject = process.env.JIT_REVIEW_SUBJECT;
if (isMainThread && process.argv.some((word) => word.endsWith(subject))) {
  const { describe, record } = require("./record.cjs");
  process.on("uncaughtExceptionMonitor", (error) => record({ event: "crash", error: describe(error) }));
  const { exit } = process;
  process.exit = function recordedExit(...args) {
    record({ event: "exit", code: Number(args[0] ?? process.exitCode ?? 0), stack: new Error("process.exit").stack });
    return exit.apply(this, args);
  };
}
