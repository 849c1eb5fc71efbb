format: 1
purpose: Among several fixes for escaping, a pattern starts to match across lines.
tags: [real]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: mistune, parent: 3.2.0, diff: 3.2.1, date: 2026-05-03 }
  message: Release 3.2.1. Escape more attributes and text, and mend patterns that backtrack badly.
bug:
  what: Inline math matches across a line break.
  fixedVersion: 3.3.0
otherCatches: unlabelled
witness:
  location: src/mistune/plugins/math.py:12
  path: tests/test_witness.py
  code: |
    import mistune


    def test_inline_math_stays_on_its_line():
        assert "math" not in mistune.create_markdown(plugins=["math"])("costs $5\nor 6$ more")
