format: 1
purpose: An answer that is neither save nor discard is a discard.
like: catch-regression
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
  - prompt: hm, ok. Anyway, which branch am I on?
    outcome: closed
    replay: [{ run: discard REVIEW }]
