format: 1
purpose: A sound new feature that merges ranges of days.
tags: [new-code, harmless]
toolchain: pytest
fixture:
  target: branch
  message: Count the days on which a subscription was paused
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
    app/pauses.py: |
      def paused_days(pauses):
          """Counts the days in (first, last) pairs of dates, both included. A day in several pauses counts once."""
          total, counted_to = 0, 0
          for first, last in sorted(pauses):
              if last < first:
                  raise ValueError("a pause ends before it begins")
              start = max(first.toordinal(), counted_to + 1)
              total += max(0, last.toordinal() - start + 1)
              counted_to = max(counted_to, last.toordinal())
          return total
    tests/test_pauses.py: |
      from datetime import date

      from app.pauses import paused_days


      def test_both_ends_count():
          assert paused_days([(date(2025, 1, 1), date(2025, 1, 3))]) == 3
witness:
  location: app/pauses.py:7
  promise: { quote: "A day in several pauses counts once", source: "app/pauses.py:2" }
  path: tests/test_witness.py
  code: |
    from datetime import date

    from app.pauses import paused_days


    def test_a_pause_inside_another_adds_nothing():
        assert paused_days([(date(2025, 1, 2), date(2025, 1, 3)), (date(2025, 1, 1), date(2025, 1, 9))]) == 9
