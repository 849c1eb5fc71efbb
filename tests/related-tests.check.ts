// Which tests bear on a changed file, by the imports of each language.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importGraph } from "../scripts/evidence/import-graph.ts";
import { testsNear } from "../scripts/evidence/related-tests.ts";

const near = (changed, files) =>
  testsNear(importGraph(Object.keys(files), new Map(Object.entries(files)), []), [changed]);

test("JavaScript tests are found through workspace packages, path aliases and helpers, the nearest first", () => {
  const found = near("core/src/price.ts", {
    "core/package.json": '{ "name": "@shop/core", "exports": { ".": { "import": "./dist/index.js" } } }',
    "core/src/index.ts": 'export * from "./price.js";',
    "core/src/price.ts": "",
    "core/src/tax.ts": "",
    "core/test/tax.test.ts": 'import "../src/tax";',
    "core/test/z.test.ts": 'const { price } = require("../src/price");',
    "core/test/price.test.ts": 'import { price } from "..";',
    "web/tsconfig.json": '{ "compilerOptions": { "paths": { "$lib/*": ["./app/*"] } }, }',
    "web/app/cart.vue": 'import { price } from "@shop/core";',
    "web/test/helpers.ts": 'export { cart } from "$lib/cart.vue";',
    "web/test/page.test.ts": 'await import("./helpers");',
  });
  assert.deepEqual(found, ["core/test/price.test.ts", "core/test/z.test.ts", "web/test/page.test.ts"]);
});

test("Python, Go, Rust and Java tests are found through their imports, and others by name", () => {
  const python = near("src/shop/price.py", {
    "src/shop/__init__.py": "",
    "tests/typing/price_types.py": "from shop.price import price",
    "src/shop/price.py": "",
    "src/shop/tax.py": "",
    "src/shop/cart.py": "from .price import net",
    "tests/test_a.py": "import shop.cart as cart",
    "tests/test_b.py": "from shop import (tax, price)",
    "tests/web/conftest.py": "from shop.cart import Cart",
    "tests/web/test_d.py": "",
    "tests/test_c.py": "from shop import tax",
  });
  assert.deepEqual(python, ["tests/test_b.py", "tests/test_a.py", "tests/web/test_d.py"]);
  const go = near("price/net.go", {
    "go.mod": "module example.test/shop",
    "cart/cart.go": 'import p "example.test/shop/price"',
    "cart/a_test.go": "",
    "_bench/a_test.go": 'import "example.test/shop/price"',
    "price/net.go": "",
    "price/b_test.go": "",
    "tax/c_test.go": 'import "fmt"',
  });
  assert.deepEqual(go, ["price/b_test.go", "cart/a_test.go"]);
  const rust = near("src/price.rs", {
    "Cargo.toml": '[package]\nname = "my-shop"',
    "src/lib.rs": "pub mod price; pub mod tax;",
    "src/price.rs": "",
    "src/tax.rs": "",
    "tests/a.rs": "use my_shop::net;",
    "tests/b.rs": "use my_shop::{price::net, tax};",
    "tests/c.rs": "use my_shop::tax::rate;",
  });
  assert.deepEqual(rust, ["tests/b.rs", "tests/a.rs"]);
  const java = near("src/main/shop/Price.java", {
    "src/main/shop/Price.java": "package shop;",
    "src/test/shop/ATest.java": "package shop; class ATest { Price price; }",
    "src/test/shop/BTest.java": "package shop;",
    "src/test/web/CTest.java": "import static shop.Price.net;",
  });
  assert.deepEqual(java, ["src/test/shop/ATest.java", "src/test/web/CTest.java"]);
  assert.deepEqual(near("lib/a.rb", { "spec/a_spec.rb": "", "spec/b_spec.rb": "" }), ["spec/a_spec.rb"]);
});
