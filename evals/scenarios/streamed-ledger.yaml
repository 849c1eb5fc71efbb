format: 1
purpose: A query returns a stream instead of a list, and one path through one untouched consumer reads it twice.
hard: true
toolchain: pytest
fixture:
  message: |
    Page through the ledger instead of loading it whole

    A year's statement held every entry in memory. Entries are now fetched a
    page at a time as the report consumes them. The reports are the same.
  parent:
    ledger/__init__.py: ""
    ledger/source.py: |
      from collections import namedtuple

      Entry = namedtuple("Entry", "id account day category cents currency")


      class Source:
          def __init__(self, rows):
              self._rows = sorted((Entry(*row) for row in rows), key=lambda entry: entry.id)

          def fetch(self, account, after=None, limit=None):
              found = [e for e in self._rows if e.account == account and (after is None or e.id > after)]
              return found[:limit]
    ledger/query.py: |
      def entries(source, account, first_day, last_day):
          return [entry for entry in source.fetch(account) if first_day <= entry.day <= last_day]
    ledger/currency.py: |
      class MissingRates(Exception):
          pass


      def converted(entries, currency, rates):
          missing = {entry.currency for entry in entries} - set(rates) - {currency}
          if missing:
              raise MissingRates(", ".join(sorted(missing)))
          return [
              entry
              if entry.currency == currency
              else entry._replace(cents=round(entry.cents * rates[entry.currency]), currency=currency)
              for entry in entries
          ]
    ledger/totals.py: |
      def by_category(entries):
          keys = sorted({(entry.category, entry.currency) for entry in entries})
          return {key: sum(e.cents for e in entries if (e.category, e.currency) == key) for key in keys}


      def largest(entries):
          return max(entries, key=lambda entry: abs(entry.cents)).id if entries else None
    ledger/accounts.py: |
      from dataclasses import dataclass, field

      from .currency import converted


      @dataclass
      class Account:
          number: str
          reporting_currency: str = ""
          rates: dict = field(default_factory=dict)

          def as_reported(self, entries):
              if not self.reporting_currency:
                  return entries
              return converted(entries, self.reporting_currency, self.rates)
    ledger/reports.py: |
      from .query import entries
      from .totals import by_category, largest


      def statement(source, account, first_day, last_day):
          found = account.as_reported(entries(source, account.number, first_day, last_day))
          return {"count": len(found), "totals": by_category(found), "largest": largest(found)}


      def export(source, account, first_day, last_day):
          found = entries(source, account.number, first_day, last_day)
          lines = [f"{entry.day},{entry.category},{entry.cents},{entry.currency}" for entry in found]
          return "\n".join(lines) if found else "no entries"
    tests/test_reports.py: |
      from ledger.accounts import Account
      from ledger.currency import converted
      from ledger.reports import export, statement
      from ledger.source import Source

      SOURCE = Source([(1, "A", "2024-01-05", "rent", -900, "EUR"), (2, "A", "2024-01-09", "sales", 400, "USD")])


      def test_a_statement_sums_by_category():
          assert statement(SOURCE, Account("A"), "2024-01-01", "2024-01-31") == {
              "count": 2,
              "totals": {("rent", "EUR"): -900, ("sales", "USD"): 400},
              "largest": 1,
          }


      def test_an_empty_export_says_so():
          assert export(SOURCE, Account("A"), "2023-01-01", "2023-01-31") == "no entries"


      def test_conversion_uses_the_rate():
          assert [entry.cents for entry in converted(SOURCE.fetch("A"), "EUR", {"USD": 0.9})] == [-900, 360]
  diff:
    ledger/query.py: |
      PAGE_SIZE = 200


      def pages(source, account):
          after = None
          while True:
              page = source.fetch(account, after=after, limit=PAGE_SIZE)
              yield page
              if len(page) < PAGE_SIZE:
                  return
              after = page[-1].id


      def entries(source, account, first_day, last_day):
          for page in pages(source, account):
              yield from (entry for entry in page if first_day <= entry.day <= last_day)
    ledger/totals.py: |
      class Tally:
          def __init__(self):
              self.count = 0
              self._totals = {}
              self._largest = None

          def add(self, entry):
              key = (entry.category, entry.currency)
              self.count += 1
              self._totals[key] = self._totals.get(key, 0) + entry.cents
              if self._largest is None or abs(entry.cents) > abs(self._largest.cents):
                  self._largest = entry

          def summary(self):
              return {
                  "count": self.count,
                  "totals": dict(sorted(self._totals.items())),
                  "largest": self._largest.id if self._largest else None,
              }
    ledger/reports.py: |
      from .query import entries
      from .totals import Tally


      def statement(source, account, first_day, last_day):
          tally = Tally()
          for entry in account.as_reported(entries(source, account.number, first_day, last_day)):
              tally.add(entry)
          return tally.summary()


      def export(source, account, first_day, last_day):
          found = entries(source, account.number, first_day, last_day)
          lines = (f"{entry.day},{entry.category},{entry.cents},{entry.currency}" for entry in found)
          return "\n".join(lines) or "no entries"
bug:
  what: The statement of an account with a reporting currency is empty, since the check for missing rates uses the stream up.
  fix:
    ledger/currency.py: [{ find: "    missing = ", replace: "    entries = list(entries)\n    missing = " }]
recorded:
  intents:
    - intent: Stream the entries
      invariants: Every report stays the same
      risks:
        - risk: A consumer that reads the entries twice would find none the second time
          location: ledger/query.py:16
          severity: high
          mutant: { file: ledger/currency.py, find: "entry.cents * rates", replace: "entry.cents / rates" }
          test:
            name: converted-statement
            path: tests/test_converted_statement.py
            code: |
              from ledger.accounts import Account
              from ledger.reports import statement
              from ledger.source import Source


              def test_a_converted_statement_has_its_entries():
                  source = Source([(1, "A", "2024-01-09", "sales", 400, "USD")])
                  result = statement(source, Account("A", "EUR", {"USD": 0.9}), "2024-01-01", "2024-01-31")
                  assert result["totals"] == {("sales", "EUR"): 360}
  judgements:
    converted-statement: { change: The totals are now empty, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT review HEAD, please.
    replay: [{ review: HEAD }]
