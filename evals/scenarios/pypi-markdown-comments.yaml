format: 1
purpose: A fix for endless loops garbles comments in raw HTML.
tags: [real]
toolchain: pytest
fixture:
  pypi: { package: markdown, parent: "3.10", diff: 3.10.1, date: 2026-01-21, install: [pyyaml] }
  suite: .venv/bin/python -m pytest tests/test_syntax tests/test_apis.py
  message: Release 3.10.1. Mend endless loops on bad comments, and unescape elements in inline comments.
bug:
  what: Some comments inside a raw HTML block are garbled.
  fixedVersion: 3.10.2
otherCatches: unlabelled
witness:
  location: markdown/htmlparser.py:279
  path: tests/test_witness.py
  code: |
    import markdown


    def test_comments_in_raw_html_are_kept():
        html = "<table>\n<!--[if mso]>-->\n<td>one</td>\n<!--<!endif]-->\n<td>two</td>\n</table>"
        assert markdown.markdown(html) == html
