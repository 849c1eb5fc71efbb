// Preloaded into a test's process, to record an uncaught error or a call of process.exit, which reporters miss.

const { isMainThread } = require("node:worker_threads");

// Other processes inherit the preload too, but do not have exactly one of the test files among their arguments.
const subjects = Object.entries(JSON.parse(process.env.JIT_REVIEW_SUBJECTS ?? "{}"));
const own = subjects.filter(([path]) => process.argv.some((word) => word.replaceAll("\\", "/").endsWith(path)));
if (isMainThread && own.length === 1) {
  process.env.JIT_REVIEW_EVENTS = own[0][1];
  const { describe, record } = require("./record.cjs");
  process.on("uncaughtExceptionMonitor", (error) => record({ event: "crash", error: describe(error) }));
  const { exit } = process;
  process.exit = function recordedExit(...args) {
    const { stack } = new Error("process.exit");
    // Runners end their own process this way too.
    const byRunner = /node_modules[/\\](tape?|@tapjs|tsx|yarn)[/\\]/.test(stack.split("\n")[2]);
    if (!byRunner) record({ event: "exit", code: Number(args[0] ?? process.exitCode ?? 0), stack });
    return exit.apply(this, args);
  };
}
