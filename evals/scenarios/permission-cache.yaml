format: 1
purpose: A new cache is invalidated on every change, but one change erases what the invalidation needs to know.
hard: true
toolchain: javascript
fixture:
  message: |
    Cache effective permissions per user

    Every request walked the whole group tree. The directory now announces its
    changes, and the access layer drops only the users whom a change affects.
    Also adds stats() for the health page.
  parent:
    src/directory.js: |
      export class Directory {
        #groups = new Map();

        createGroup(name, parent = null) {
          if (this.#groups.has(name)) throw new Error(`group ${name} exists`);
          if (parent) this.group(parent);
          this.#groups.set(name, { name, parent, members: new Set(), grants: new Set() });
        }

        group(name) {
          const group = this.#groups.get(name);
          if (!group) throw new Error(`no group ${name}`);
          return group;
        }

        join(user, name) {
          this.group(name).members.add(user);
        }

        leave(user, name) {
          this.group(name).members.delete(user);
        }

        grant(name, permission) {
          this.group(name).grants.add(permission);
        }

        revoke(name, permission) {
          this.group(name).grants.delete(permission);
        }

        move(name, parent) {
          if (parent && this.lineage(parent).some((group) => group.name === name)) throw new Error("cycle");
          this.group(name).parent = parent;
        }

        dissolve(name) {
          const group = this.group(name);
          for (const child of this.childrenOf(name)) child.parent = group.parent;
          this.#groups.delete(name);
        }

        childrenOf(name) {
          return [...this.#groups.values()].filter((group) => group.parent === name);
        }

        groupsOf(user) {
          return [...this.#groups.values()].filter((group) => group.members.has(user));
        }

        lineage(name) {
          const group = this.group(name);
          return group.parent ? [group, ...this.lineage(group.parent)] : [group];
        }
      }
    src/patterns.js: |
      export function covers(grant, permission) {
        return grant === permission || (grant.endsWith(":*") && permission.startsWith(grant.slice(0, -1)));
      }
    src/access.js: |
      import { covers } from "./patterns.js";

      export function createAccess(directory) {
        function permissionsOf(user) {
          const groups = directory.groupsOf(user).flatMap((group) => directory.lineage(group.name));
          return [...new Set(groups.flatMap((group) => [...group.grants]))].sort();
        }

        return {
          permissionsOf,
          can: (user, permission) => permissionsOf(user).some((grant) => covers(grant, permission)),
        };
      }
    src/admin.js: |
      export function transfer(directory, user, from, to) {
        directory.join(user, to);
        directory.leave(user, from);
      }

      export function offboard(directory, user) {
        for (const group of directory.groupsOf(user)) directory.leave(user, group.name);
      }

      export function closeTeam(directory, name) {
        for (const user of [...directory.group(name).members]) directory.leave(user, name);
        directory.dissolve(name);
      }
    test/access.test.js: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { createAccess } from "../src/access.js";
      import { closeTeam, transfer } from "../src/admin.js";
      import { Directory } from "../src/directory.js";

      function company() {
        const directory = new Directory();
        directory.createGroup("staff");
        directory.createGroup("finance", "staff");
        directory.grant("staff", "wiki:read");
        directory.grant("finance", "ledger:*");
        directory.join("u1", "finance");
        return { directory, access: createAccess(directory) };
      }

      test("grants are inherited", () => {
        assert.deepEqual(company().access.permissionsOf("u1"), ["ledger:*", "wiki:read"]);
      });

      test("a transfer takes the old grants away", () => {
        const { directory, access } = company();
        assert.ok(access.can("u1", "ledger:write"));
        transfer(directory, "u1", "finance", "staff");
        assert.ok(!access.can("u1", "ledger:write"));
      });

      test("closing a team takes its grants away", () => {
        const { directory, access } = company();
        assert.ok(access.can("u1", "ledger:write"));
        closeTeam(directory, "finance");
        assert.ok(!access.can("u1", "ledger:write"));
      });
  diff:
    src/memo.js: |
      export class Memo {
        #values = new Map();
        hits = 0;
        misses = 0;

        constructor(compute, capacity = 5000) {
          this.compute = compute;
          this.capacity = capacity;
        }

        get(key) {
          const known = this.#values.has(key);
          const value = known ? this.#values.get(key) : this.compute(key);
          if (known) this.hits++;
          else this.misses++;
          this.#values.delete(key);
          this.#values.set(key, value);
          if (this.#values.size > this.capacity) this.#values.delete(this.#values.keys().next().value);
          return value;
        }

        forget(keys) {
          for (const key of keys) this.#values.delete(key);
        }
      }
    src/directory.js:
      - find: "  #groups = new Map();\n"
        replace: |2
            #groups = new Map();
            #listeners = [];

            onChange(listener) {
              this.#listeners.push(listener);
            }

            #announce(users) {
              for (const listener of this.#listeners) listener(users);
            }

            #edit(name, change) {
              const group = this.group(name);
              change(group);
              this.#announce(this.#usersUnder(group));
            }

            #usersUnder(group) {
              return [...group.members, ...this.childrenOf(group.name).flatMap((child) => this.#usersUnder(child))];
            }
      - { find: "members.add(user);\n", replace: "members.add(user);\n    this.#announce([user]);\n" }
      - { find: "members.delete(user);\n", replace: "members.delete(user);\n    this.#announce([user]);\n" }
      - {
          find: "this.group(name).grants.add(permission);",
          replace: "this.#edit(name, (group) => group.grants.add(permission));",
        }
      - {
          find: "this.group(name).grants.delete(permission);",
          replace: "this.#edit(name, (group) => group.grants.delete(permission));",
        }
      - {
          find: "this.group(name).parent = parent;",
          replace: "this.#edit(name, (group) => {\n      group.parent = parent;\n    });",
        }
      - find: |2
              const group = this.group(name);
              for (const child of this.childrenOf(name)) child.parent = group.parent;
              this.#groups.delete(name);
        replace: |2
              this.#edit(name, (group) => {
                for (const child of this.childrenOf(name)) child.parent = group.parent;
                this.#groups.delete(name);
              });
    src/access.js: |
      import { Memo } from "./memo.js";
      import { covers } from "./patterns.js";

      export function createAccess(directory) {
        const memo = new Memo((user) => {
          const groups = directory.groupsOf(user).flatMap((group) => directory.lineage(group.name));
          return [...new Set(groups.flatMap((group) => [...group.grants]))].sort();
        });
        directory.onChange((users) => memo.forget(users));

        return {
          permissionsOf: (user) => [...memo.get(user)],
          can: (user, permission) => memo.get(user).some((grant) => covers(grant, permission)),
          stats: () => ({ hits: memo.hits, misses: memo.misses }),
        };
      }
bug:
  what: Members of a dissolved group's subgroups keep its grants, as the subgroups have moved before the users are listed.
  fix:
    src/directory.js:
      - {
          find: "    change(group);\n    this.#announce(this.#usersUnder(group));",
          replace: "    const users = this.#usersUnder(group);\n    change(group);\n    this.#announce(users);",
        }
recorded:
  intents:
    - intent: Cache each user's permissions
      invariants: Every change to the directory shows in the next check
      risks:
        - risk: Had the affected users been listed after the subgroups moved, their members would keep a dissolved group's grants
          location: src/directory.js:16
          severity: high
          mutant: { file: src/access.js, find: "memo.forget(users)", replace: "memo.forget([])" }
          test:
            name: dissolve-middle-group
            path: test/dissolve-middle-group.test.js
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { createAccess } from "../src/access.js";
              import { Directory } from "../src/directory.js";

              test("a subgroup's member loses a dissolved group's grants", () => {
                const directory = new Directory();
                const access = createAccess(directory);
                directory.createGroup("finance");
                directory.createGroup("payroll", "finance");
                directory.grant("finance", "ledger:*");
                directory.join("u1", "payroll");
                access.permissionsOf("u1");
                directory.dissolve("finance");
                assert.deepEqual(access.permissionsOf("u1"), []);
              });
  judgements:
    dissolve-middle-group: { change: The user keeps the grant, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
