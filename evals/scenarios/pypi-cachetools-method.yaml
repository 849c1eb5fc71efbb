format: 1
purpose: A published speed-up of a decorator that keeps behaviour.
tags: [real, harmless]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: cachetools, parent: 7.0.4, diff: 7.0.5, date: 2026-03-09 }
  suite: .venv/bin/python -m pytest -k "not Threading"
  message: Release 7.0.5. Speed up cachedmethod a little.
witness:
  location: src/cachetools/_cachedmethod.py:30
  path: tests/test_witness.py
  code: |
    from cachetools import cachedmethod


    def test_a_result_is_stored_under_its_key():
        store = {}

        class Shop:
            @cachedmethod(lambda self: store)
            def double(self, n):
                return 2 * n

        shop = Shop()
        assert shop.double(4) == store[shop.double.cache_key(4)] == 8
