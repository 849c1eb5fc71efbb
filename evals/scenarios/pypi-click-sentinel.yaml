format: 1
purpose: A new sentinel for absent values leaks out of the library.
tags: [real, large]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: click, parent: 8.2.2, diff: 8.3.0, date: 2025-09-18, omit: [uv.lock] }
  suite: .venv/bin/python -m pytest -k "not pager and not stress"
  message: Release 8.3.0. Rework flag values and defaults around a sentinel for unset values.
bug:
  what: Context.invoke passes the sentinel, not None, for an option with no default.
  fixedVersion: 8.3.1
otherCatches: unlabelled
witness:
  location: src/click/core.py:800
  path: tests/test_witness.py
  code: |
    import click
    from click.testing import CliRunner


    def test_an_absent_option_is_none():
        @click.command()
        @click.option("--name")
        def inner(name):
            return name

        assert click.Context(inner).invoke(inner) is None
