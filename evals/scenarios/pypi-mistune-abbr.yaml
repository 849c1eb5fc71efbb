format: 1
purpose: Among many changes, a method gains an argument that a plugin's replacement lacks.
tags: [real, large]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: mistune, parent: 3.2.1, diff: 3.3.0, date: 2026-06-21 }
  message: Release 3.3.0. Follow CommonMark more closely, parse faster, add a command line, and harden links and directives.
bug:
  what: With the abbr plugin, an escaped character raises TypeError.
  fixedVersion: 3.3.1
otherCatches: unlabelled
witness:
  location: src/mistune/inline_parser.py:120
  path: tests/test_witness.py
  code: |
    import mistune


    def test_an_escape_works_with_abbreviations():
        assert mistune.create_markdown(plugins=["abbr"])(r"a \* b") == "<p>a * b</p>\n"
