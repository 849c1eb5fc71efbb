format: 1
purpose: A new filter reuses its caller's slice, against its commit message.
tags: [new-code]
holdout: true
toolchain: go
fixture:
  target: branch
  message: |
    Filter posts by tag

    Tags match in any letter case. The feed is shared between requests, so the given slice is never changed.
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
    filter.go: |
      package app

      import (
      	"slices"
      	"strings"
      )

      func Tagged(posts []Post, tag string) []Post {
      	kept := posts[:0]
      	for _, post := range posts {
      		if slices.ContainsFunc(post.Tags, func(each string) bool { return strings.EqualFold(each, tag) }) {
      			kept = append(kept, post)
      		}
      	}
      	return slices.Clip(kept)
      }
    filter_test.go: |
      package app

      import "testing"

      func TestTagged(t *testing.T) {
      	if got := Tagged([]Post{{}, {Tags: []string{"Go"}}}, "go"); len(got) != 1 {
      		t.Fatal(got)
      	}
      }
bug:
  what: Filtering overwrites the feed.
  fix:
    filter.go:
      - { find: "posts[:0]", replace: "[]Post{}" }
witness:
  location: filter.go:9
  promise: { quote: "the given slice is never changed", source: message }
  path: witness_test.go
  code: |
    package app

    import "testing"

    func TestWitness(t *testing.T) {
    	feed := []Post{{Title: "a"}, {Title: "b", Tags: []string{"go"}}}
    	Tagged(feed, "go")
    	if feed[0].Title != "a" {
    		t.Fatal(feed)
    	}
    }
