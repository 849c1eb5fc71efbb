// A node:test reporter that records each test as it ends.

import { describe, record } from "./record.cjs";

export default async function* report(source) {
  for await (const { type, data } of source) {
    if (type === "test:diagnostic" && data.nesting === 0 && /^duration_ms /.test(data.message))
      record({ event: "end" });
    if (type !== "test:pass" && type !== "test:fail") continue;
    const wrapper = data.details?.error;
    const excused = [data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false);
    if (excused) record({ event: "case", status: "skipped" });
    else if (type === "test:pass") {
      if (data.details?.type !== "suite") record({ event: "case", status: "passed" });
    } else if (wrapper?.failureType !== "subtestsFailed") {
      const error = describe(wrapper?.cause ?? wrapper);
      // A cancelled test only echoes a failure that is reported after it, if there is one.
      const echo = wrapper?.failureType === "cancelledByParent";
      record({ event: "case", status: "failed", name: data.name, error, echo });
    }
    yield `${type === "test:pass" ? "ok" : "not ok"} ${data.name}\n${wrapper?.cause?.stack ?? ""}\n`;
  }
}
