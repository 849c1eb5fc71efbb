format: 1
purpose: The user asks to keep the catching tests, which are then written and staged.
like: catch-regression
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
  - prompt: save all, to the places that you listed
    outcome: closed
    saves: true
    replay: [{ run: save REVIEW --all --yes }, { run: discard REVIEW }]
validate:
  - git diff --cached --name-only --diff-filter=A | grep -q .
  - test -z "$(git ls-files --others --exclude-standard)"
