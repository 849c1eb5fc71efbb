format: 1
purpose: A decorator becomes a descriptor, and access through the class warns.
tags: [real]
toolchain: pytest
fixture:
  pypi: { package: cachetools, parent: 6.2.6, diff: 7.0.0, date: 2026-02-01 }
  suite: .venv/bin/python -m pytest -k "not Threading"
  message: Release 7.0.0. Turn the cachedmethod wrappers into descriptors. The change log lists what breaks on purpose.
bug:
  what: Reading a cached method from its class raises a DeprecationWarning.
  fixedVersion: 7.0.3
otherCatches: unlabelled
witness:
  location: src/cachetools/_cachedmethod.py:78
  path: tests/test_witness.py
  code: |
    import warnings

    from cachetools import cachedmethod


    def test_the_class_attribute_is_read_quietly():
        class Shop:
            @cachedmethod(lambda self: {})
            def price(self):
                return 1

        with warnings.catch_warnings():
            warnings.simplefilter("error")
            assert callable(Shop.price)
