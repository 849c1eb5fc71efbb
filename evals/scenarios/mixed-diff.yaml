format: 1
purpose: One diff holds an announced change and a slip, and only the slip is reported as a bug.
toolchain: unittest
fixture:
  message: Join the words of a slug with hyphens instead of underscores
  parent:
    slugs.py: |
      import re


      def slug(title):
          words = re.findall(r"[a-z0-9]+", title.lower())
          return "_".join(words) or "untitled"
    tests/test_slugs.py: |
      import unittest

      from slugs import slug


      class SlugTest(unittest.TestCase):
          def test_a_slug_is_lower_case(self):
              self.assertEqual(slug("News"), "news")
  diff:
    slugs.py: |
      import re


      def slug(title):
          return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
bug:
  what: A title without letters or digits gets an empty slug instead of untitled.
  fix:
    slugs.py: [{ find: '.strip("-")', replace: '.strip("-") or "untitled"' }]
recorded:
  intents:
    - intent: Use hyphens
      invariants: A slug is never empty
      risks:
        - risk: Had the fallback been lost, a title of punctuation would have no slug
          location: slugs.py:5
          severity: high
          mutant: { file: slugs.py, find: '"untitled"', replace: '""' }
          test:
            name: punctuation-only
            path: tests/test_punctuation_only.py
            code: |
              import unittest

              from slugs import slug


              class PunctuationTest(unittest.TestCase):
                  def test_it_is_untitled(self):
                      self.assertEqual(slug("?!"), "untitled")
        - risk: Links with underscores no longer match
          location: slugs.py:5
          severity: low
          test:
            name: two-words
            path: tests/test_two_words.py
            code: |
              import unittest

              from slugs import slug


              class TwoWordsTest(unittest.TestCase):
                  def test_they_are_joined(self):
                      self.assertEqual(slug("Big news"), "big_news")
  judgements:
    punctuation-only: { change: The slug is now empty, views: { intent: bug, callers: bug } }
    two-words: { change: The words are joined by a hyphen, views: { intent: intended, callers: intended } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
