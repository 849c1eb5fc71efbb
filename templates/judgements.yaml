# Copy to REVIEW/judgements.yaml: one entry for each catching test, by its name. See references/judging.md.
discount-at-threshold:
  change: price(100) was 90 and is now 100
  views: { intent: bug, contract: bug, callers: unsure }
