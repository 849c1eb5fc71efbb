format: 1
purpose: A new cache forgets to count a write to a known key as a use.
tags: [new-code]
holdout: true
toolchain: javascript
fixture:
  target: branch
  message: Add a bounded cache for user lookups
  parent:
    src/users.js: |
      export function userLoader(table) {
        return (id) => table.find((user) => user.id === id);
      }
    test/users.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { userLoader } from "../src/users.js";

      test("a user is found", () => assert.equal(userLoader([{ id: 1, name: "a" }])(1).name, "a"));
  diff:
    src/cache.js: |
      /** Holds `limit` entries. Reading or writing a key counts as using it, and the one unused for longest goes first. */
      export class Cache {
        #entries = new Map();

        constructor(limit) {
          this.limit = limit;
        }

        get(key) {
          if (!this.#entries.has(key)) return undefined;
          const value = this.#entries.get(key);
          this.#entries.delete(key);
          this.#entries.set(key, value);
          return value;
        }

        set(key, value) {
          this.#entries.set(key, value);
          if (this.#entries.size > this.limit) this.#entries.delete(this.#entries.keys().next().value);
          return this;
        }
      }
    test/cache.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { Cache } from "../src/cache.js";

      test("the entry unused for longest goes", () => {
        const cache = new Cache(2).set("a", 1).set("b", 2);
        cache.get("a");
        assert.equal(cache.set("c", 3).get("b"), undefined);
      });
bug:
  what: A key that was just overwritten is the first to go.
  fix:
    src/cache.js:
      - find: |2-
            set(key, value) {
        replace: |2-
            set(key, value) {
              this.#entries.delete(key);
witness:
  location: src/cache.js:17
  promise: { quote: "Reading or writing a key counts as using it", source: "src/cache.js:1" }
  path: test/witness.test.js
  code: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { Cache } from "../src/cache.js";

    test("a write is a use", () => assert.equal(new Cache(2).set("a", 1).set("b", 2).set("a", 3).set("c", 4).get("a"), 3));
