format: 1
purpose: Many queries become one, whose filter undoes its outer join.
tags: [state]
like: order-rollback
fixture:
  message: Compute sales in one query
  diff:
    shop/store.py:
      - find: |2-
              skus = [sku for (sku,) in db.execute("SELECT sku FROM items ORDER BY sku")]
              query = "SELECT COALESCE(SUM(quantity), 0) FROM lines WHERE sku = ?"
              return {sku: db.execute(query, (sku,)).fetchone()[0] for sku in skus}
        replace: |2-
              query = """
                  SELECT items.sku, COALESCE(SUM(quantity), 0) FROM items LEFT JOIN lines
                  WHERE lines.sku = items.sku GROUP BY items.sku ORDER BY items.sku"""
              return dict(db.execute(query))
bug:
  what: Items that never sold are missing from sales.
  fix:
    shop/store.py:
      - { find: "WHERE lines.sku", replace: "ON lines.sku" }
witness:
  location: shop/store.py:27
  path: tests/test_witness.py
  code: |
    from shop import store
    from shop.db import connect


    def test_an_unsold_item_is_listed():
        db = connect()
        store.add_item(db, "pen", 5)
        assert store.sales(db) == {"pen": 0}
