format: 1
purpose: A new import replaces whole rows, against its docstring.
tags: [state, new-code]
holdout: true
like: order-rollback
fixture:
  target: branch
  message: Import stock counts from the warehouse
  diff:
    shop/counts.py: |
      def import_counts(db, counts):
          """Sets the stock of each (sku, stock) pair, all or none. Unknown items are added, and known ones keep their note."""
          with db:
              db.executemany("INSERT OR REPLACE INTO items (sku, stock) VALUES (?, ?)", counts)
bug:
  what: An import erases the notes of known items.
  fix:
    shop/counts.py:
      - { find: "INSERT OR REPLACE INTO items (sku, stock) VALUES (?, ?)", replace: "INSERT INTO items (sku, stock) VALUES (?, ?) ON CONFLICT DO UPDATE SET stock = excluded.stock" }
witness:
  location: shop/counts.py:4
  promise: { quote: "known ones keep their note", source: "shop/counts.py:2" }
  path: tests/test_witness.py
  code: |
    from shop.counts import import_counts
    from shop import store
    from shop.db import connect


    def test_a_note_is_kept():
        db = connect()
        store.add_item(db, "pen", 5)
        store.add_item(db, "ink", 1, "fragile")
        import_counts(db, [("ink", 7)])
        assert db.execute("SELECT note FROM items WHERE sku = 'ink'").fetchone() == ("fragile",)
