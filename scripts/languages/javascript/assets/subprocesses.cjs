// Preloaded into each Node process of a measured run, so that those which a test starts record their coverage too.

const { rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { isMainThread } = require("node:worker_threads");

const folder = process.env.JIT_REVIEW_COVERAGE;
if (folder && isMainThread) {
  // Node reads this at its start, so it takes effect only in the children of this process.
  process.env.NODE_V8_COVERAGE ||= folder;
  // A process that is killed records nothing, and leaves this mark. A runner's own workers do not count.
  if (!process.argv[1]?.includes("node_modules")) {
    const mark = join(folder, `${process.pid}.running`);
    try {
      writeFileSync(mark, "");
      process.on("exit", () => rmSync(mark, { force: true }));
    } catch {
      // Under Node's permission model it may write nothing.
    }
  }
}
