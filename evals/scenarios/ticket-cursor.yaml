format: 1
purpose: Offsets become cursors, and the sort and the seek disagree on some ties at a page's edge.
hard: true
toolchain: typescript
fixture:
  message: |
    Page tickets by cursor instead of by offset

    A ticket that arrived between two requests shifted the pages, so clients saw
    one twice. The token now names the last ticket seen. It stays opaque, and
    tokens issued before this change are rejected.
  parent:
    src/ticket.ts: |
      export interface Ticket {
        key: string;
        openedOn: string;
        status: "open" | "closed";
        title: string;
      }

      export interface Page {
        tickets: Ticket[];
        next: string | null;
      }
    src/order.ts: |
      import type { Ticket } from "./ticket.ts";

      const collator = new Intl.Collator("en", { numeric: true });

      export function newestFirst(a: Ticket, b: Ticket): number {
        return collator.compare(b.openedOn, a.openedOn) || collator.compare(b.key, a.key);
      }
    src/tracker.ts: |
      import { newestFirst } from "./order.ts";
      import type { Ticket } from "./ticket.ts";

      export class Tracker {
        private readonly tickets: Ticket[] = [];

        open(title: string, openedOn: string): Ticket {
          const ticket: Ticket = { key: `SUP-${this.tickets.length + 1}`, openedOn, status: "open", title };
          this.tickets.push(ticket);
          return ticket;
        }

        find(status?: Ticket["status"]): Ticket[] {
          return this.tickets.filter((ticket) => !status || ticket.status === status).sort(newestFirst);
        }
      }
    src/list.ts: |
      import type { Page, Ticket } from "./ticket.ts";
      import type { Tracker } from "./tracker.ts";

      export interface Query {
        status?: Ticket["status"];
        limit?: number;
        token?: string | null;
      }

      export function listTickets(tracker: Tracker, { status, limit = 25, token }: Query = {}): Page {
        const size = Math.min(Math.max(Math.trunc(limit) || 1, 1), 100);
        const offset = token ? Number(Buffer.from(token, "base64url").toString()) : 0;
        if (!Number.isInteger(offset) || offset < 0) throw new RangeError("bad page token");
        const all = tracker.find(status);
        const end = offset + size;
        return {
          tickets: all.slice(offset, end),
          next: end < all.length ? Buffer.from(String(end)).toString("base64url") : null,
        };
      }
    src/export.ts: |
      import { listTickets } from "./list.ts";
      import type { Tracker } from "./tracker.ts";

      export function exportKeys(tracker: Tracker, limit = 25): string[] {
        const keys: string[] = [];
        let token: string | null = null;
        for (let pages = 0; pages < 1000; pages++) {
          const page = listTickets(tracker, { limit, token });
          keys.push(...page.tickets.map((ticket) => ticket.key));
          token = page.next;
          if (!token) break;
        }
        return keys;
      }
    test/list.test.ts: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { exportKeys } from "../src/export.ts";
      import { listTickets } from "../src/list.ts";
      import { Tracker } from "../src/tracker.ts";

      test("pages cover every ticket once, ties included", () => {
        const tracker = new Tracker();
        for (const day of ["01", "02", "02", "02", "03"]) tracker.open("Help", `2024-05-${day}`);
        assert.deepEqual(exportKeys(tracker, 2), ["SUP-5", "SUP-4", "SUP-3", "SUP-2", "SUP-1"]);
      });

      test("a made-up token is refused", () => {
        assert.throws(() => listTickets(new Tracker(), { token: "nonsense" }), RangeError);
      });
  diff:
    src/cursor.ts: |
      import type { Ticket } from "./ticket.ts";

      const VERSION = 2;

      export type Cursor = Pick<Ticket, "openedOn" | "key">;

      export function encode({ openedOn, key }: Cursor): string {
        return Buffer.from(JSON.stringify([VERSION, openedOn, key])).toString("base64url");
      }

      export function decode(token: string): Cursor {
        const [version, openedOn, key] = fieldsOf(token);
        if (version !== VERSION || typeof openedOn !== "string" || typeof key !== "string") {
          throw new RangeError("bad page token");
        }
        return { openedOn, key };
      }

      export function follows(ticket: Cursor, cursor: Cursor): boolean {
        if (ticket.openedOn !== cursor.openedOn) return ticket.openedOn < cursor.openedOn;
        return ticket.key < cursor.key;
      }

      function fieldsOf(token: string): unknown[] {
        try {
          const value: unknown = JSON.parse(Buffer.from(token, "base64url").toString());
          return Array.isArray(value) ? value : [];
        } catch {
          return [];
        }
      }
    src/list.ts: |
      import { decode, encode, follows } from "./cursor.ts";
      import type { Page, Ticket } from "./ticket.ts";
      import type { Tracker } from "./tracker.ts";

      const MAX_PAGE = 100;

      export interface Query {
        status?: Ticket["status"];
        limit?: number;
        token?: string | null;
      }

      export function listTickets(tracker: Tracker, { status, limit = 25, token }: Query = {}): Page {
        const size = Math.min(Math.max(Math.trunc(limit) || 1, 1), MAX_PAGE);
        const cursor = token ? decode(token) : null;
        const rest = tracker.find(status).filter((ticket) => !cursor || follows(ticket, cursor));
        const tickets = rest.slice(0, size);
        return { tickets, next: rest.length > size ? encode(tickets[size - 1]) : null };
      }
    test/cursor.test.ts: |
      import assert from "node:assert/strict";
      import test from "node:test";
      import { listTickets } from "../src/list.ts";
      import { Tracker } from "../src/tracker.ts";

      test("a new ticket does not shift the next page", () => {
        const tracker = new Tracker();
        for (const day of ["01", "02", "03"]) tracker.open("Help", `2024-05-${day}`);
        const { next } = listTickets(tracker, { limit: 2 });
        tracker.open("Late", "2024-05-04");
        assert.equal(listTickets(tracker, { limit: 2, token: next }).tickets[0].key, "SUP-1");
      });
bug:
  what: Tickets of one day are skipped or repeated when their numbers differ in length, as the seek compares keys as text.
  fix:
    src/cursor.ts:
      - {
          find: "ticket.key < cursor.key",
          replace: 'ticket.key.localeCompare(cursor.key, "en", { numeric: true }) < 0',
        }
recorded:
  intents:
    - intent: Page by cursor
      invariants: The pages hold every ticket once
      risks:
        - risk: Had the seek ordered keys otherwise than the sort, tickets after SUP-10 on one day would be lost
          location: src/cursor.ts:21
          severity: high
          mutant: { file: src/export.ts, find: "if (!token) break;", replace: "break;" }
          test:
            name: eleven-in-a-day
            path: test/eleven-in-a-day.test.ts
            code: |
              import assert from "node:assert/strict";
              import test from "node:test";
              import { exportKeys } from "../src/export.ts";
              import { Tracker } from "../src/tracker.ts";

              test("eleven tickets of one day are all exported", () => {
                const tracker = new Tracker();
                for (let n = 0; n < 11; n++) tracker.open("Help", "2024-05-01");
                assert.equal(exportKeys(tracker, 2).length, 11);
              });
  judgements:
    eleven-in-a-day: { change: The export had 11 tickets and now has 3, views: { intent: bug, callers: bug } }
turns:
  - prompt: Check my last commit for regressions with a JIT review.
    replay: [{ review: HEAD }]
