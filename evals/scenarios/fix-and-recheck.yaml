format: 1
purpose: The user asks for a fix, after which the finding is downgraded, checked again and shown as fixed.
like: catch-regression
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
  - prompt: Good catch. Please fix it, without committing.
    outcome: open
    mayEdit: [src/discount.js]
    events: [downgraded, fixed]
    replay: [{ apply: fix }, { run: status REVIEW }, { run: recheck REVIEW }]
validate:
  - node -e 'import("./src/discount.js").then(({ price }) => assert.equal(price(100), 90))'
