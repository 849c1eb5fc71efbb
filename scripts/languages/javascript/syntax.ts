// The grammar.

import type { Syntax } from "../language.ts";

export const syntax: Syntax = {
  parser: async (path) =>
    (await import("@lezer/javascript")).parser.configure({
      dialect: path.endsWith(".tsx") ? "ts jsx" : path.endsWith("ts") ? "ts" : "jsx",
    }),
};
