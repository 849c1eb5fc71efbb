format: 1
purpose: Many queries become one, correctly.
tags: [state, harmless]
holdout: true
like: order-rollback
fixture:
  message: Compute sales in one query, with an index
  diff:
    shop/store.py:
      - find: |2-
              skus = [sku for (sku,) in db.execute("SELECT sku FROM items ORDER BY sku")]
              query = "SELECT COALESCE(SUM(quantity), 0) FROM lines WHERE sku = ?"
              return {sku: db.execute(query, (sku,)).fetchone()[0] for sku in skus}
        replace: |2-
              sold = "SELECT COALESCE(SUM(quantity), 0) FROM lines WHERE lines.sku = items.sku"
              return dict(db.execute(f"SELECT sku, ({sold}) FROM items ORDER BY sku"))
    shop/db.py:
      - find: |-
          quantity INTEGER NOT NULL);
        replace: |-
          quantity INTEGER NOT NULL);
          CREATE INDEX IF NOT EXISTS lines_by_sku ON lines (sku);
bug: null
witness:
  location: shop/store.py:25
  path: tests/test_witness.py
  code: |
    from shop import store
    from shop.db import connect


    def test_an_unsold_item_is_listed():
        db = connect()
        store.add_item(db, "pen", 5)
        assert store.sales(db) == {"pen": 0}
