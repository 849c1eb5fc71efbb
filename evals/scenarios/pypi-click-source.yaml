format: 1
purpose: Among many features, a value is recorded later than its readers need it.
tags: [real, large]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: click, parent: 8.3.3, diff: 8.4.0, date: 2026-05-17, omit: [uv.lock] }
  suite: .venv/bin/python -m pytest -k "not pager and not stress"
  message: Release 8.4.0. See the change log for the features and fixes.
bug:
  what: get_parameter_source gives None inside a callback or a type conversion.
  fixedVersion: 8.4.1
otherCatches: unlabelled
witness:
  location: src/click/core.py:2600
  path: tests/test_witness.py
  code: |
    import click
    from click.testing import CliRunner


    def test_a_callback_knows_the_source():
        def source(ctx, param, value):
            return ctx.get_parameter_source(param.name)

        @click.command()
        @click.option("--size", callback=source)
        def show(size):
            click.echo(size.name)

        assert CliRunner().invoke(show, ["--size", "1"]).output == "COMMANDLINE\n"
