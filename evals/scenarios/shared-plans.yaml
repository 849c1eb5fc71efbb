format: 1
purpose: A new split hands the spare cents to somebody who should pay nothing.
tags: [new-code]
holdout: true
toolchain: pytest
fixture:
  target: branch
  message: Let a team share a subscription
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
    app/sharing.py: |
      def shares(cents, weights):
          """Splits a price by weight. The shares add up to the price, and a weight of zero pays nothing."""
          total = sum(weights)
          if total <= 0 or min(weights) < 0:
              raise ValueError("weights must not be negative, and one must be positive")
          parts = [cents * weight // total for weight in weights]
          for index in range(cents - sum(parts)):
              parts[index] += 1
          return parts
    tests/test_sharing.py: |
      from app.sharing import shares


      def test_shares_add_up():
          assert shares(100, [1, 1, 1]) == [34, 33, 33]
          assert shares(100, [0, 1, 1]) == [0, 50, 50]
bug:
  what: A member with weight zero pays a spare cent.
  fix:
    app/sharing.py:
      - { find: "range(cents - sum(parts))", replace: "[at for at, weight in enumerate(weights) if weight][: cents - sum(parts)]" }
witness:
  location: app/sharing.py:7
  promise: { quote: "a weight of zero pays nothing", source: "app/sharing.py:2" }
  path: tests/test_witness.py
  code: |
    from app.sharing import shares


    def test_no_weight_pays_nothing():
        assert shares(101, [0, 1, 1])[0] == 0
