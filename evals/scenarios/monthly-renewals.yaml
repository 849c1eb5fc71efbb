format: 1
purpose: A new schedule drifts after a short month, which its doc rules out.
tags: [new-code]
toolchain: pytest
fixture:
  target: branch
  message: List the coming renewals
  parent:
    app/__init__.py: |
      """Subscriptions."""
    app/plans.py: |
      from dataclasses import dataclass
      from datetime import date


      @dataclass(frozen=True)
      class Subscription:
          started: date
          cents: int

          def is_active(self, day):
              return day >= self.started
    tests/test_plans.py: |
      from datetime import date

      from app.plans import Subscription


      def test_it_is_active_from_its_first_day():
          assert Subscription(date(2025, 1, 5), 900).is_active(date(2025, 1, 5))
  diff:
    docs/billing.md: |
      # Billing

      A subscription renews each month on the day on which it started. In a month that is too short it renews on the last day,
      and afterwards it returns to its own day.
    app/renewals.py: |
      from calendar import monthrange
      from datetime import date


      def _add_months(day, months):
          year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
          return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


      def renewals(subscription, count):
          days = []
          day = subscription.started
          for _ in range(count):
              day = _add_months(day, 1)
              days.append(day)
          return days
    tests/test_renewals.py: |
      from datetime import date

      from app.plans import Subscription
      from app.renewals import renewals


      def test_a_short_month_and_a_new_year():
          assert renewals(Subscription(date(2024, 12, 31), 900), 2) == [date(2025, 1, 31), date(2025, 2, 28)]
bug:
  what: After February, a subscription of the 31st stays on the 28th.
  fix:
    app/renewals.py:
      - { find: "= _add_months(day, 1)", replace: "= _add_months(subscription.started, len(days) + 1)" }
witness:
  location: app/renewals.py:14
  promise: { quote: "afterwards it returns to its own day", source: "docs/billing.md:4" }
  path: tests/test_witness.py
  code: |
    from datetime import date

    from app.plans import Subscription
    from app.renewals import renewals


    def test_the_day_comes_back():
        assert renewals(Subscription(date(2025, 1, 31), 900), 2)[1] == date(2025, 3, 31)
