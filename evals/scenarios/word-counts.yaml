format: 1
purpose: A loop gives way to the standard library, with ties in the same order.
tags: [harmless]
holdout: true
toolchain: pytest
fixture:
  message: Count words with Counter
  parent:
    words.py: |
      def commonest(text, limit):
          counts = {}
          for word in text.lower().split():
              word = word.strip(".,!?")
              if word:
                  counts[word] = counts.get(word, 0) + 1
          return sorted(counts.items(), key=lambda pair: -pair[1])[:limit]
    tests/test_words.py: |
      from words import commonest


      def test_case_and_marks_are_ignored():
          assert commonest("B a, b!", 1) == [("b", 2)]
  diff:
    words.py: |
      from collections import Counter


      def commonest(text, limit):
          words = (word.strip(".,!?") for word in text.lower().split())
          return Counter(filter(None, words)).most_common()[:limit]
witness:
  location: words.py:6
  path: tests/test_witness.py
  code: |
    from words import commonest


    def test_ties_keep_their_order():
        assert commonest("z ? a", 5) == [("z", 1), ("a", 1)]
