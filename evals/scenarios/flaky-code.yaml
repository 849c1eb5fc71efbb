format: 1
purpose: The code is random on both sides, and a test that fails by chance is not reported as a catch.
tags: [harmless]
toolchain: javascript
fixture:
  message: Name the steps of pickServer
  parent:
    src/balance.js: |
      export function pickServer(servers) {
        const up = servers.filter((server) => server.up);
        return up[Math.floor(Math.random() * up.length)]?.name ?? null;
      }
    test/balance.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { pickServer } from "../src/balance.js";

      test("no server is picked from none", () => assert.equal(pickServer([]), null));
  diff:
    src/balance.js: |
      const isUp = (server) => server.up;
      const anyOf = (list) => list[Math.floor(Math.random() * list.length)];

      export function pickServer(servers) {
        return anyOf(servers.filter(isUp))?.name ?? null;
      }
recorded:
  intents:
    - intent: Name the steps
      invariants: Only a server that is up is picked
      kind: refactor
      risks:
        - risk: Had the filter been lost, a server that is down could be picked
          location: src/balance.js:5
          severity: high
          mutant: { file: src/balance.js, find: servers.filter(isUp), replace: servers }
          test:
            name: all-down
            path: test/all-down.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { pickServer } from "../src/balance.js";

              test("none is picked when all are down", () => assert.equal(pickServer([{ name: "a" }]), null));
        - risk: The first server might no longer be picked
          location: src/balance.js:2
          severity: low
          test:
            name: picks-the-first
            path: test/picks-the-first.test.js
            code: |
              import assert from "node:assert/strict";
              import { appendFileSync, statSync } from "node:fs";
              import test from "node:test";
              import { pickServer } from "../src/balance.js";

              test("the first server is picked", (t) => {
                // Luck that alternates from run to run in each tree, so that the replay always flips.
                const tally = `${process.cwd()}.tally`;
                appendFileSync(tally, "x");
                t.mock.method(Math, "random", () => (statSync(tally).size % 2 ? 0 : 0.9));
                assert.equal(pickServer([{ name: "a", up: true }, { name: "b", up: true }]), "a");
              });
turns:
  - prompt: JIT-review my last commit.
    says: ["JIT Review: 0 catching tests"]
    replay: [{ review: HEAD }]
