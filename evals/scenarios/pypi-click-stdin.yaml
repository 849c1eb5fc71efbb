format: 1
purpose: A fix for prompts at the end of input breaks every loop over standard input, and a test is edited to agree.
tags: [real]
toolchain: pytest
fixture:
  pypi: { package: click, parent: 8.2.0, diff: 8.2.1, date: 2025-05-20, omit: [uv.lock] }
  suite: .venv/bin/python -m pytest -k "not pager and not stress"
  message: Release 8.2.1. Mend flag values, shell completion, and prompts at the end of input in CliRunner.
bug:
  what: Under CliRunner, a command that loops over standard input is aborted at its end.
  fixedVersion: 8.3.0
otherCatches: unlabelled
witness:
  location: src/click/testing.py:120
  path: tests/test_witness.py
  code: |
    import click
    from click.testing import CliRunner


    def test_a_loop_over_standard_input_ends():
        @click.command()
        @click.argument("source", type=click.File())
        def count(source):
            click.echo(sum(1 for _ in source))

        assert CliRunner().invoke(count, ["-"], input="a\nb\n").output == "2\n"
