format: 1
purpose: A fix to default lookup changes how a map of defaults is read.
tags: [real]
toolchain: pytest
fixture:
  pypi: { package: click, parent: 8.3.1, diff: 8.3.2, date: 2026-04-03, omit: [uv.lock] }
  suite: .venv/bin/python -m pytest -k "not pager and not stress"
  message: Release 8.3.2. Mend flag values, hide the sentinel in lookup_default, and stop closing streams in CliRunner.
bug:
  what: An unset entry in default_map hides the option's own default.
  fixedVersion: 8.3.3
otherCatches: unlabelled
witness:
  location: src/click/core.py:700
  path: tests/test_witness.py
  code: |
    import click
    from click.testing import CliRunner
    from click.core import UNSET


    def test_an_unset_entry_falls_back():
        @click.command(context_settings={"default_map": {"size": UNSET}})
        @click.option("--size", default=3)
        def show(size):
            click.echo(size)

        assert CliRunner().invoke(show).output == "3\n"
