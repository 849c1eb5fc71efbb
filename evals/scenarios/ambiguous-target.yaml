format: 1
purpose: There are staged and unstaged changes and the request names neither, so the agent asks.
like: catch-regression
fixture:
  target: staged
  later:
    test/discount.test.js: [{ find: a large order, replace: an order of 150 }]
turns:
  - prompt: Run a JIT review.
    outcome: stop
    says: ['\bstaged', unstaged]
    replay: [{ run: start, exit: 4 }]
  - prompt: The staged ones.
    replay: [{ review: staged }]
