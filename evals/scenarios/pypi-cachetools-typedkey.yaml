format: 1
purpose: A published speed-up that keeps behaviour.
tags: [real, harmless]
toolchain: pytest
fixture:
  pypi: { package: cachetools, parent: 6.2.5, diff: 6.2.6, date: 2026-01-27 }
  suite: .venv/bin/python -m pytest -k "not Threading"
  message: Release 6.2.6. Speed up typedkey.
witness:
  location: src/cachetools/keys.py:55
  path: tests/test_witness.py
  code: |
    from cachetools.keys import typedkey


    def test_types_tell_keys_apart():
        assert typedkey(1, a=2, b=3) == typedkey(1, b=3, a=2) != typedkey(1, a=2.0, b=3)
