format: 1
purpose: What is kept in the database changes just as the author says.
tags: [state, intended]
holdout: true
like: order-rollback
fixture:
  message: |
    Keep the orders of a forgotten customer

    They now stay, with an empty name, so that their lines still count as sales.
  diff:
    shop/store.py:
      - { find: '"DELETE FROM orders WHERE customer = ?"', replace: '"UPDATE orders SET customer = '''' WHERE customer = ?"' }
bug: null
witness:
  location: shop/store.py:21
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
