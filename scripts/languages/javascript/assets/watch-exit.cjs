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
  /** @type {(...args: [code?: number | string]) => never} */
  process.exit = function recordedExit(...args) {
    const stack = String(new Error("process.exit").stack);
    const [, , caller = ""] = stack.split("\n");
    // Under --test-force-exit, Node 20 ends a finished run without a summary.
    if (caller.includes("node:internal/test_runner/test:")) record({ event: "end" });
    // Runners end their own process this way too.
    const byRunner = /node:internal.test_runner|node_modules[/\\](tape?|@tapjs|uvu|tsx|yarn)[/\\]/.test(caller);
    if (!byRunner) record({ event: "exit", code: Number(args[0] ?? process.exitCode ?? 0), stack });
    return /** @type {never} */ (exit.apply(this, args));
  };
}
