format: 1
purpose: A sound new feature that rounds and sorts.
tags: [new-code, harmless]
toolchain: go
fixture:
  target: branch
  message: Show reading times, and list the quickest reads
  parent:
    post.go: |
      package app

      import "strings"

      type Post struct {
      	Title, Body string
      	Tags        []string
      }

      func (p Post) Words() int { return len(strings.Fields(p.Body)) }
    post_test.go: |
      package app

      import "testing"

      func TestWords(t *testing.T) {
      	if got := (Post{Body: "a  b"}).Words(); got != 2 {
      		t.Fatal(got)
      	}
      }
  diff:
    reading.go: |
      package app

      import "slices"

      const wordsPerMinute = 200

      // Minutes is rounded up, and is at least 1.
      func (p Post) Minutes() int { return max(1, (p.Words()+wordsPerMinute-1)/wordsPerMinute) }

      // Quickest gives up to n posts in a new slice, by Minutes. Posts that tie keep their order.
      func Quickest(posts []Post, n int) []Post {
      	sorted := slices.Clone(posts)
      	slices.SortStableFunc(sorted, func(a, b Post) int { return a.Minutes() - b.Minutes() })
      	return sorted[:min(max(n, 0), len(sorted))]
      }
witness:
  location: reading.go:8
  promise: { quote: "is at least 1", source: "reading.go:7" }
  path: witness_test.go
  code: |
    package app

    import "testing"

    func TestWitness(t *testing.T) {
    	if got := (Post{}).Minutes(); got != 1 {
    		t.Fatal(got)
    	}
    }
