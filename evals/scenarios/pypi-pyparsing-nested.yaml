format: 1
purpose: A fix to one helper overwrites the caller's parse action.
tags: [real]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: pyparsing, parent: 3.2.1, diff: 3.2.2, date: 2025-03-24, omit: [docs/_static, examples/*.html, examples/*.png], install: [railroad-diagrams, jinja2] }
  suite: .venv/bin/python -m pytest tests/test_simple_unit.py tests/test_unit.py -k "test_simple_unit or Test02"
  message: Release 3.2.2. See CHANGES for the fixes and the new conversion tool.
bug:
  what: nested_expr replaces the parse action of the content that it is given.
  fixedVersion: 3.2.3
otherCatches: unlabelled
witness:
  location: pyparsing/helpers.py:548
  path: tests/test_witness.py
  code: |
    import pyparsing as pp


    def test_the_content_keeps_its_action():
        number = pp.Word(pp.nums).set_parse_action(lambda tokens: int(tokens[0]))
        assert pp.nested_expr(content=number).parse_string("(1 2)").as_list() == [[1, 2]]
