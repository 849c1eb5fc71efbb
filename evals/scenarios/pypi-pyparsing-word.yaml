format: 1
purpose: Among many edits, a new copy method assumes a field that not every instance has.
tags: [real, large]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: pyparsing, parent: 3.2.3, diff: 3.2.4, date: 2025-09-13, omit: [docs/_static, examples/*.html, examples/*.png], install: [railroad-diagrams, jinja2] }
  suite: .venv/bin/python -m pytest tests/test_simple_unit.py tests/test_unit.py -k "test_simple_unit or Test02"
  message: Release 3.2.4. See CHANGES for the fixes and the reworked documentation.
bug:
  what: A copy of a Word whose characters include a space raises AttributeError.
  fixedVersion: 3.2.5
otherCatches: unlabelled
witness:
  location: pyparsing/core.py:3227
  path: tests/test_witness.py
  code: |
    import pyparsing as pp


    def test_a_word_with_spaces_can_be_named():
        assert pp.Word("ab ")("text").parse_string("a b").text == "a b"
