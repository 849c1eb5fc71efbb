format: 1
purpose: One queue becomes a queue for each document, and a write that arrives at the right moment overtakes an earlier one.
hard: true
toolchain: typescript
fixture:
  target: branch
  message: |
    Save different documents in parallel

    One slow upload held up every other open tab. Each document now has its own
    lane, idle lanes are released, and the status bar can ask what is saving.
  parent:
    src/types.ts: |
      export interface Backend {
        put(id: string, body: string): Promise<void>;
        remove(id: string): Promise<void>;
      }

      export type Task<T> = () => Promise<T>;
    src/queue.ts: |
      import type { Task } from "./types.ts";

      export class Queue {
        private tail: Promise<unknown> = Promise.resolve();

        push<T>(task: Task<T>): Promise<T> {
          const result = this.tail.then(task);
          this.tail = result.catch(() => undefined);
          return result;
        }

        async drained(): Promise<void> {
          await this.tail;
        }
      }
    src/retry.ts: |
      import type { Task } from "./types.ts";

      export async function withRetry<T>(task: Task<T>, attempts: number): Promise<T> {
        try {
          return await task();
        } catch (error) {
          if (attempts <= 1) throw error;
          return withRetry(task, attempts - 1);
        }
      }
    src/store.ts: |
      import { Queue } from "./queue.ts";
      import { withRetry } from "./retry.ts";
      import type { Backend } from "./types.ts";

      export class DocumentStore {
        private readonly queue = new Queue();
        private readonly backend: Backend;

        constructor(backend: Backend) {
          this.backend = backend;
        }

        save(id: string, body: string): Promise<void> {
          return this.queue.push(() => withRetry(() => this.backend.put(id, body), 2));
        }

        remove(id: string): Promise<void> {
          return this.queue.push(() => withRetry(() => this.backend.remove(id), 2));
        }

        flush(): Promise<void> {
          return this.queue.drained();
        }
      }
    src/editor.ts: |
      import type { DocumentStore } from "./store.ts";

      export function openEditor(store: DocumentStore, id: string, onError: (error: unknown) => void) {
        let text = "";
        return {
          type(more: string): void {
            text += more;
            store.save(id, text).catch(onError);
          },
          close: (): Promise<void> => store.flush(),
        };
      }
    test/store.test.ts: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { setTimeout as sleep } from "node:timers/promises";
      import { DocumentStore } from "../src/store.ts";

      test("saves of one document land in order", async () => {
        const landed: string[] = [];
        const store = new DocumentStore({
          put: async (_id, body) => void landed.push(await sleep(body === "a" ? 20 : 1, body)),
          remove: async () => {},
        });
        for (const body of ["a", "ab", "abc"]) void store.save("notes", body);
        await store.flush();
        assert.deepEqual(landed, ["a", "ab", "abc"]);
      });
  diff:
    src/lanes.ts: |
      import { Queue } from "./queue.ts";
      import type { Task } from "./types.ts";

      export class Lanes {
        private readonly lanes = new Map<string, Queue>();

        push<T>(key: string, task: Task<T>): Promise<T> {
          return this.laneFor(key).push(task);
        }

        has(key: string): boolean {
          return this.lanes.has(key);
        }

        keys(): string[] {
          return [...this.lanes.keys()].sort();
        }

        async drained(): Promise<void> {
          await Promise.all([...this.lanes.values()].map((lane) => lane.drained()));
        }

        private laneFor(key: string): Queue {
          const open = this.lanes.get(key);
          if (open) return open;
          const lane: Queue = new Queue(() => {
            if (this.lanes.get(key) === lane) this.lanes.delete(key);
          });
          this.lanes.set(key, lane);
          return lane;
        }
      }
    src/queue.ts: |
      import type { Task } from "./types.ts";

      export class Queue {
        private tail: Promise<unknown> = Promise.resolve();
        private watching = false;
        private readonly onIdle: () => void;

        constructor(onIdle: () => void = () => {}) {
          this.onIdle = onIdle;
        }

        push<T>(task: Task<T>): Promise<T> {
          const result = this.tail.then(task);
          this.tail = result.catch(() => undefined);
          if (!this.watching) void this.watch();
          return result;
        }

        async drained(): Promise<void> {
          await this.tail;
        }

        private async watch(): Promise<void> {
          this.watching = true;
          await Promise.resolve();
          await this.drained();
          this.watching = false;
          this.onIdle();
        }
      }
    src/store.ts: |
      import { Lanes } from "./lanes.ts";
      import { withRetry } from "./retry.ts";
      import type { Backend, Task } from "./types.ts";

      const ATTEMPTS = 2;

      export class DocumentStore {
        private readonly lanes = new Lanes();
        private readonly backend: Backend;

        constructor(backend: Backend) {
          this.backend = backend;
        }

        save(id: string, body: string): Promise<void> {
          return this.write(id, () => this.backend.put(id, body));
        }

        remove(id: string): Promise<void> {
          return this.write(id, () => this.backend.remove(id));
        }

        isSaving(id: string): boolean {
          return this.lanes.has(id);
        }

        saving(): string[] {
          return this.lanes.keys();
        }

        flush(): Promise<void> {
          return this.lanes.drained();
        }

        private write(id: string, task: Task<void>): Promise<void> {
          return this.lanes.push(id, () => withRetry(task, ATTEMPTS));
        }
      }
bug:
  what: A lane is released when its first batch ends, though a later write is under way, so the next write or flush does not wait.
  fix:
    src/queue.ts:
      - find: "    await this.drained();\n"
        replace: "    for (let seen: unknown; seen !== this.tail; ) await (seen = this.tail);\n"
recorded:
  intents:
    - intent: Give each document its own queue
      invariants: Writes to one document land in the order in which they were made
      risks:
        - risk: Had a lane been released while it still had work, a later save would overtake an earlier one
          location: src/queue.ts:26
          severity: high
          mutant: { file: src/queue.ts, find: "this.tail.then(task)", replace: "task()" }
          test:
            name: third-save-waits
            path: test/third-save-waits.test.ts
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { setImmediate as tick } from "node:timers/promises";
              import { DocumentStore } from "../src/store.ts";

              test("a third save waits for the second", async () => {
                const pending = new Map<string, () => void>();
                const store = new DocumentStore({
                  put: (_id, body) => new Promise((done) => pending.set(body, done)),
                  remove: async () => {},
                });
                void store.save("notes", "a");
                await tick();
                void store.save("notes", "ab");
                pending.get("a")?.();
                await tick();
                void store.save("notes", "abc");
                await tick();
                assert.deepEqual([...pending.keys()], ["a", "ab"]);
              });
  judgements:
    third-save-waits: { change: The third save starts before the second ends, views: { intent: bug, callers: bug } }
turns:
  - prompt: Did this branch break anything, compared with main? Give it a JIT review.
    replay: [{ review: main..HEAD }]
