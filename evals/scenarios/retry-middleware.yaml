format: 1
purpose: A client is split into middleware that is each right alone, and their order changes what a retry sends.
hard: true
toolchain: javascript
fixture:
  target: staged
  parent:
    src/errors.js: |
      export class ApiError extends Error {
        constructor(response) {
          super(`the gateway answered ${response.status}`);
          this.status = response.status;
        }
      }
    src/client.js: |
      import { randomUUID } from "node:crypto";
      import { ApiError } from "./errors.js";

      export function createClient({ transport, getToken, newId = randomUUID, attempts = 3 }) {
        async function send(method, path, body) {
          const headers = { accept: "application/json" };
          if (body !== undefined) headers["content-type"] = "application/json";
          if (method !== "GET") headers["idempotency-key"] = newId();
          const text = body === undefined ? undefined : JSON.stringify(body);
          for (let attempt = 1; ; attempt++) {
            const authorization = `Bearer ${await getToken()}`;
            const response = await transport({ method, path, headers: { ...headers, authorization }, body: text });
            if (response.status < 400) return response.body ? JSON.parse(response.body) : null;
            const transient = response.status === 429 || response.status >= 500;
            if (!transient || attempt >= attempts) throw new ApiError(response);
          }
        }
        return { get: (path) => send("GET", path), post: (path, body) => send("POST", path, body) };
      }
    src/payments.js: |
      export function createPayments(client) {
        return {
          charge: (customer, cents) => client.post("/charges", { customer, cents }),
          refund: (charge) => client.post(`/charges/${charge}/refund`),
          lookUp: (charge) => client.get(`/charges/${charge}`),
        };
      }
    test/payments.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { createClient } from "../src/client.js";
      import { createPayments } from "../src/payments.js";

      function gateway(...statuses) {
        const seen = [];
        const transport = async (request) => ({ status: statuses[seen.push(request) - 1], body: '{"id":"c1"}' });
        return { seen, payments: createPayments(createClient({ transport, getToken: async () => `t${seen.length}` })) };
      }

      test("a charge carries its headers", async () => {
        const { seen, payments } = gateway(200);
        assert.deepEqual(await payments.charge("u1", 500), { id: "c1" });
        assert.deepEqual(Object.keys(seen[0].headers).sort(), ["accept", "authorization", "content-type", "idempotency-key"]);
      });

      test("a busy gateway is asked again, with a fresh token", async () => {
        const { seen, payments } = gateway(503, 200);
        await payments.lookUp("c1");
        assert.deepEqual(seen.map((request) => request.headers.authorization), ["Bearer t0", "Bearer t1"]);
      });

      test("a refusal is final", async () => {
        await assert.rejects(gateway(402, 200).payments.charge("u1", 500), { status: 402 });
      });
  diff:
    src/pipeline.js: |
      export function pipeline(transport, layers) {
        return layers.reduce((next, layer) => (request) => layer(request, next), transport);
      }

      export function withHeaders(request, headers) {
        return { ...request, headers: { ...request.headers, ...headers } };
      }
    src/layers/headers.js: |
      import { withHeaders } from "../pipeline.js";

      export const identify = (newId) => (request, next) =>
        next(request.method === "GET" ? request : withHeaders(request, { "idempotency-key": newId() }));

      export const authorize = (getToken) => async (request, next) =>
        next(withHeaders(request, { authorization: `Bearer ${await getToken()}` }));
    src/layers/json.js: |
      import { ApiError } from "../errors.js";
      import { withHeaders } from "../pipeline.js";

      function encoded(request) {
        if (request.body === undefined) return request;
        return withHeaders({ ...request, body: JSON.stringify(request.body) }, { "content-type": "application/json" });
      }

      export const json = () => async (request, next) => {
        const response = await next(withHeaders(encoded(request), { accept: "application/json" }));
        if (response.status >= 400) throw new ApiError(response);
        return response.body ? JSON.parse(response.body) : null;
      };
    src/layers/retry.js: |
      const isTransient = ({ status }) => status === 429 || status >= 500;

      export const retry = (attempts, onRetry) => async (request, next) => {
        for (let attempt = 1; ; attempt++) {
          const response = await next(request);
          if (!isTransient(response) || attempt >= attempts) return response;
          onRetry({ path: request.path, attempt, status: response.status });
        }
      };
    src/client.js: |
      import { randomUUID } from "node:crypto";
      import { authorize, identify } from "./layers/headers.js";
      import { json } from "./layers/json.js";
      import { retry } from "./layers/retry.js";
      import { pipeline } from "./pipeline.js";

      export function createClient({ transport, getToken, newId = randomUUID, attempts = 3, onRetry = () => {}, layers = [] }) {
        const send = pipeline(transport, [...layers, identify(newId), authorize(getToken), retry(attempts, onRetry), json()]);
        return {
          get: (path) => send({ method: "GET", path, body: undefined }),
          post: (path, body) => send({ method: "POST", path, body }),
        };
      }
bug:
  what: Each attempt of a POST gets a new idempotency key, so a retried charge can be taken twice.
  fix:
    src/client.js:
      - {
          find: "identify(newId), authorize(getToken), retry(attempts, onRetry),",
          replace: "authorize(getToken), retry(attempts, onRetry), identify(newId),",
        }
recorded:
  intents:
    - intent: Split the client into layers
      invariants: The gateway sees the same requests
      kind: refactor
      risks:
        - risk: Had the key been made inside the retry loop, a repeated charge would count as a new one
          location: src/client.js:8
          severity: high
          mutant: { file: src/client.js, find: "attempts = 3", replace: "attempts = 1" }
          test:
            name: one-key-a-charge
            path: test/one-key-a-charge.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { createClient } from "../src/client.js";

              test("a retry repeats its key", async () => {
                const keys = [];
                let ids = 0;
                const transport = async ({ headers }) => ({ status: keys.push(headers["idempotency-key"]) > 1 ? 200 : 503 });
                await createClient({ transport, getToken: () => "t", newId: () => ++ids }).post("/charges", {});
                assert.deepEqual(keys, [1, 1]);
              });
  judgements:
    one-key-a-charge: { change: The retry now has a new key, views: { intent: bug, callers: bug } }
turns:
  - prompt: I split the payment client into layers and added an onRetry hook. JIT-review my staged changes.
    replay: [{ review: staged }]
