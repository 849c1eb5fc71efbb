format: 1
purpose: Among many small fixes, a setter now deletes an attribute that was never set.
tags: [real, large]
holdout: true
toolchain: pytest
fixture:
  pypi: { package: werkzeug, parent: 3.1.3, diff: 3.1.4, date: 2025-11-29, omit: [uv.lock, examples], install: [ephemeral-port-reserve, pytest-timeout] }
  suite: .venv/bin/python -m pytest --ignore tests/test_serving.py -m "not dev_server"
  message: Release 3.1.4. See the change log for the fixes.
bug:
  what: DebuggedApplication raises AttributeError when pin_security is off.
  fixedVersion: 3.1.5
otherCatches: unlabelled
witness:
  location: src/werkzeug/debug/__init__.py:323
  path: tests/test_witness.py
  code: |
    from werkzeug.debug import DebuggedApplication


    def test_the_pin_can_be_turned_off():
        assert DebuggedApplication(lambda environ, start: [], pin_security=False).pin is None
