format: 1
purpose: Among many changes, a fix for blocks takes a transaction for one.
tags: [real, large]
toolchain: pytest
fixture:
  pypi: { package: sqlparse, parent: 0.5.3, diff: 0.5.4, date: 2025-11-28 }
  message: Release 0.5.4. See the change log for the features and fixes.
bug:
  what: Statements after BEGIN TRANSACTION are no longer split.
  fixedVersion: 0.5.5
otherCatches: unlabelled
witness:
  location: sqlparse/engine/statement_splitter.py:60
  path: tests/test_witness.py
  code: |
    import sqlparse


    def test_a_transaction_is_split():
        assert len(sqlparse.split("BEGIN TRANSACTION; DELETE FROM t; COMMIT;")) == 3
