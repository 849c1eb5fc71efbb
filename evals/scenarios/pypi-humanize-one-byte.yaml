format: 1
purpose: A published bug fix that changes output on purpose.
tags: [real, intended]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: humanize, parent: 4.12.2, diff: 4.12.3, date: 2025-04-30, install: [freezegun] }
  message: Release 4.12.3. Show 1.0 as "1 Byte", and mend the French translations and decimal separator.
witness:
  location: src/humanize/filesize.py:94
  path: tests/test_witness.py
  code: |
    import humanize


    def test_one_byte_as_a_float():
        assert humanize.naturalsize(1.0) == "1.0 Byte"
