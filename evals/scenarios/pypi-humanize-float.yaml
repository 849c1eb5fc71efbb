format: 1
purpose: A change of string formatting stops cutting off fractions.
tags: [real, large]
toolchain: pytest
fixture:
  pypi: { package: humanize, parent: 4.11.0, diff: 4.12.0, date: 2025-02-14, install: [freezegun, coverage] }
  message: Release 4.12.0. Import faster, add translations, and support newer Pythons.
bug:
  what: naturalsize shows the fraction of a small float.
  fixedVersion: 4.12.1
otherCatches: unlabelled
witness:
  location: src/humanize/filesize.py:97
  path: tests/test_witness.py
  code: |
    import humanize


    def test_bytes_are_whole():
        assert humanize.naturalsize(12.5) == "12 Bytes"
