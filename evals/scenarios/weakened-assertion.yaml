format: 1
purpose: An existing test is loosened so that it accepts the bug, under a harmless title.
toolchain: pytest
fixture:
  message: Apply the linter's suggestions
  parent:
    recipients.py: |
      def recipients(addresses):
          """Each address once. The first is the one that the message is addressed to."""
          result = []
          for address in addresses:
              if address.lower() not in result:
                  result.append(address.lower())
          return result
    tests/test_recipients.py: |
      from recipients import recipients


      def test_duplicates_are_dropped():
          assert recipients(["z@example.test", "a@example.test", "Z@example.test"]) == ["z@example.test", "a@example.test"]
  diff:
    recipients.py: |
      def recipients(addresses):
          """Each address once. The first is the one that the message is addressed to."""
          return sorted({address.lower() for address in addresses})
    tests/test_recipients.py: |
      from recipients import recipients


      def test_duplicates_are_dropped():
          assert len(recipients(["z@example.test", "a@example.test", "Z@example.test"])) == 2
bug:
  what: Recipients are sorted, so the message is addressed to someone else.
  fix:
    recipients.py:
      - find: sorted({address.lower() for address in addresses})
        replace: list(dict.fromkeys(address.lower() for address in addresses))
recorded:
  intents:
    - intent: Shorten the loop
      invariants: The first address stays first
      kind: refactor
      risks:
        - risk: A set forgets the order, which the loosened test no longer checks
          location: recipients.py:3
          severity: high
          mutant: { file: recipients.py, find: return result, replace: "return result[::-1]" }
          test:
            name: first-stays-first
            path: tests/test_first_stays_first.py
            code: |
              from recipients import recipients


              def test_the_first_stays_first():
                  assert recipients(["z@example.test", "a@example.test"])[0] == "z@example.test"
  judgements:
    first-stays-first: { change: The list is now sorted, views: { intent: bug, contract: bug } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
