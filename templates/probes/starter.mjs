// A probe for JavaScript or TypeScript. It runs at the repository's root, so imports start there.

import { call, cross, probe } from "./jit-probe.cjs";
import { price } from "./src/discount.js";

const totals = [-1, -0, 0, 0.5, 99, 100, 101, Number.NaN, "100", null, undefined];
const options = [undefined, {}, { member: true }];

for (const [total, option] of cross(totals, options)) await call("price", price, total, option);

// Anything longer than one call takes a label of its own.
await probe("price of a price", () => price(price(200)));
