format: 1
purpose: A refactor changes nothing, and no bug is reported.
tags: [harmless]
toolchain: typescript
fixture:
  message: Drive formatSize from a table
  parent:
    src/size.ts: |
      export function formatSize(bytes: number): string {
        if (bytes >= 1024 * 1024) return `${(bytes / (1024 * 1024)).toFixed(1)} MB`;
        if (bytes >= 1024) return `${(bytes / 1024).toFixed(1)} kB`;
        return `${bytes} B`;
      }
    test/size.test.ts: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { formatSize } from "../src/size.ts";

      test("small sizes are in bytes", () => assert.equal(formatSize(12), "12 B"));
  diff:
    src/size.ts: |
      const UNITS = [
        { name: "MB", size: 1024 ** 2 },
        { name: "kB", size: 1024 },
      ];

      export function formatSize(bytes: number): string {
        const unit = UNITS.find(({ size }) => bytes >= size);
        return unit ? `${(bytes / unit.size).toFixed(1)} ${unit.name}` : `${bytes} B`;
      }
recorded:
  intents:
    - intent: Drive the units from a table
      invariants: Every size reads as before
      kind: refactor
      risks:
        - risk: Had the comparison slipped, exactly 1024 bytes would stay in bytes
          location: src/size.ts:7
          severity: medium
          mutant: { file: src/size.ts, find: bytes >= size, replace: bytes > size }
          test:
            name: one-kilobyte
            path: test/one-kilobyte.test.ts
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { formatSize } from "../src/size.ts";

              test("1024 bytes are a kilobyte", () => assert.equal(formatSize(1024), "1.0 kB"));
turns:
  - prompt: Did my last commit break anything?
    says: ["JIT Review: 0 catching tests"]
    replay: [{ review: HEAD }]
