// Preloaded into the declared command, to hand a runner more arguments however many scripts lie in between.

const { basename } = require("node:path");

const program = basename(process.argv[1] ?? "").replace(/\.[cm]?js$/, "");
const name = `JIT_REVIEW_ARGUMENTS_${program.toUpperCase()}`;
if (process.env[name]) {
  const given = process.argv.map((word) => word.split("=")[0]);
  const more = JSON.parse(process.env[name]).filter((word) => !given.includes(word.split("=")[0]));
  process.argv.splice([...process.argv, "--"].indexOf("--"), 0, ...more);
  delete process.env[name];
}
