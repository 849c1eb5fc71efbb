// A vitest reporter that records each file's results as soon as that file has run.

import { describe, record } from "./record.cjs";

// Vitest has already turned the expected and the actual value into text.
const thrown = (error) => describe(error, String);

function recordTask(task, file) {
  const { state, errors = [], error = errors[0] } = task.result ?? {};
  if (task.tasks) {
    for (const inner of task.tasks) recordTask(inner, file);
    if (!error || /^No test (suite )?found in/.test(error.message)) return;
    const kind = task.filepath && task.tasks.length === 0 ? "load" : undefined;
    record({ event: "case", file, status: "failed", error: { ...thrown(error), kind } });
  } else if (error || state === "fail")
    record({ event: "case", file, status: "failed", name: task.name, error: thrown(error) });
  else record({ event: "case", file, status: state === "pass" && !task.fails ? "passed" : "skipped" });
}

export default class Reporter {
  recorded = new Set();
  finished = false;

  onTestModuleQueued({ moduleId: file }) {
    record({ event: "start", file });
  }

  onTestModuleEnd({ task }) {
    if (this.recorded.has(task.id) || !task.result || /^(run|queued)$/.test(task.result.state)) return;
    this.recorded.add(task.id);
    recordTask(task, task.filepath);
    record({ event: "end", file: task.filepath });
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  // The only hook before vitest 3.
  onFinished(tasks = [], errors = []) {
    if (this.finished) return;
    this.finished = true;
    for (const task of tasks) this.onTestModuleEnd({ task });
    for (const error of errors) record({ event: "crash", file: error?.VITEST_TEST_PATH, error: thrown(error) });
    record({ event: "finished" });
  }
}
