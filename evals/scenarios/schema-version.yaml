format: 1
purpose: A setting moves into a transaction, where the database ignores it.
tags: [state]
holdout: true
like: order-rollback
fixture:
  message: Record the schema version, and set the database up in one transaction
  diff:
    shop/db.py:
      - find: |2-
              db.execute("PRAGMA foreign_keys = ON")
              db.executescript(SCHEMA)
        replace: |2-
              settings = "PRAGMA foreign_keys = ON; PRAGMA user_version = 1;"
              db.executescript(f"BEGIN; {settings} {SCHEMA} COMMIT;")
bug:
  what: Foreign keys are off, so a forgotten customer's lines stay.
  fix:
    shop/db.py:
      - { find: "BEGIN; {settings}", replace: "{settings} BEGIN;" }
otherCatches: unlabelled
witness:
  location: shop/db.py:14
  path: tests/test_witness.py
  code: |
    from shop import store
    from shop.db import connect


    def test_lines_go_with_their_order():
        db = connect()
        store.add_item(db, "pen", 5)
        store.place_order(db, "ann", [("pen", 2)])
        store.forget_customer(db, "ann")
        assert store.sales(db) == {"pen": 0}
