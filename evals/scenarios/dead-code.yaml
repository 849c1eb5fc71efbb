format: 1
purpose: A diff only deletes a function that nothing can call, and no bug is reported.
tags: [harmless]
like: deleted-guard
fixture:
  message: Remove the unused median helper
  parent:
    src/rating.js: |
      function median(values) {
        return values.toSorted((a, b) => a - b)[values.length >> 1];
      }
      export function averageRating(reviews) {
        return reviews.reduce((sum, review) => sum + review.stars, 0) / (reviews.length || 1);
      }
  diff:
    src/rating.js: |
      export function averageRating(reviews) {
        return reviews.reduce((sum, review) => sum + review.stars, 0) / (reviews.length || 1);
      }
bug: null
recorded:
  intents:
    - { intent: Remove a private function without callers, invariants: The exports stay the same, kind: removal }
turns:
  - prompt: JIT-review my last commit.
    says: ["JIT Review: 0 catching tests"]
    replay: [{ review: HEAD }]
