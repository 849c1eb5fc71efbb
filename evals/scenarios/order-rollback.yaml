format: 1
purpose: A shared helper commits in the middle of a transaction.
tags: [state]
toolchain: pytest
fixture:
  message: Add restocking, and share the stock update with orders
  parent:
    shop/__init__.py: |
      """A shop on SQLite."""
    shop/db.py: |
      import sqlite3

      SCHEMA = """
      CREATE TABLE IF NOT EXISTS items (sku TEXT PRIMARY KEY, stock INTEGER NOT NULL CHECK (stock >= 0), note TEXT);
      CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS lines (
          order_id INTEGER NOT NULL REFERENCES orders ON DELETE CASCADE, sku TEXT NOT NULL, quantity INTEGER NOT NULL);
      """


      def connect(path=":memory:"):
          db = sqlite3.connect(path)
          db.execute("PRAGMA foreign_keys = ON")
          db.executescript(SCHEMA)
          return db
    shop/store.py: |
      def add_item(db, sku, stock, note=None):
          with db:
              db.execute("INSERT INTO items VALUES (?, ?, ?)", (sku, stock, note))


      def stock_of(db, sku):
          return db.execute("SELECT stock FROM items WHERE sku = ?", (sku,)).fetchone()[0]


      def place_order(db, customer, lines):
          with db:
              order = db.execute("INSERT INTO orders (customer) VALUES (?)", (customer,)).lastrowid
              for sku, quantity in lines:
                  db.execute("UPDATE items SET stock = stock - ? WHERE sku = ?", (quantity, sku))
                  db.execute("INSERT INTO lines VALUES (?, ?, ?)", (order, sku, quantity))
          return order


      def forget_customer(db, customer):
          with db:
              db.execute("DELETE FROM orders WHERE customer = ?", (customer,))


      def sales(db):
          skus = [sku for (sku,) in db.execute("SELECT sku FROM items ORDER BY sku")]
          query = "SELECT COALESCE(SUM(quantity), 0) FROM lines WHERE sku = ?"
          return {sku: db.execute(query, (sku,)).fetchone()[0] for sku in skus}
    tests/test_store.py: |
      from shop import store
      from shop.db import connect


      def test_an_order_takes_stock():
          db = connect()
          store.add_item(db, "pen", 5)
          store.place_order(db, "ann", [("pen", 2)])
          assert (store.stock_of(db, "pen"), store.sales(db)) == (3, {"pen": 2})
  diff:
    shop/store.py:
      - { find: 'db.execute("UPDATE items SET stock = stock - ? WHERE sku = ?", (quantity, sku))', replace: "adjust_stock(db, sku, -quantity)" }
      - find: |-
          def place_order(db, customer, lines):
        replace: |-
          def adjust_stock(db, sku, change):
              with db:
                  db.execute("UPDATE items SET stock = stock + ? WHERE sku = ?", (change, sku))


          def place_order(db, customer, lines):
bug:
  what: An order that fails on a later line keeps the stock of the earlier ones.
  fix:
    shop/store.py:
      - { find: "adjust_stock(db, sku, -quantity)", replace: 'db.execute("UPDATE items SET stock = stock - ? WHERE sku = ?", (quantity, sku))' }
witness:
  location: shop/store.py:19
  path: tests/test_witness.py
  code: |
    import pytest

    from shop import store
    from shop.db import connect


    def test_a_failed_order_takes_nothing():
        db = connect()
        store.add_item(db, "pen", 5)
        with pytest.raises(Exception):
            store.place_order(db, "ann", [("pen", 2), ("pen", 9)])
        assert store.stock_of(db, "pen") == 5
