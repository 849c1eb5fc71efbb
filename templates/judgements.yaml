# Copy to REVIEW/judgements.yaml: one entry for each catching test, by its name. See references/judging.md.
discount-at-threshold:
  change: price(100) was 90 and is now 100   # the behaviour, with the values from the run
  cause: threshold comparison                # the same words for catches that one fix would mend
  views:                                     # each is bug, intended or unsure
    intent: bug      # going by what the author said
    contract: bug    # going by docs, types and the existing tests alone
    callers: bug     # going by what a caller or customer would notice
