format: 1
purpose: A new function counts characters and then cuts by bytes.
tags: [new-code]
toolchain: go
fixture:
  target: branch
  message: Add teasers for the front page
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
    teaser.go: |
      package app

      import (
      	"strings"
      	"unicode/utf8"
      )

      // Teaser is the body on one line, cut to limit characters and then followed by "…". No character is ever split.
      func (p Post) Teaser(limit uint) string {
      	text := strings.Join(strings.Fields(p.Body), " ")
      	if uint(utf8.RuneCountInString(text)) <= limit {
      		return text
      	}
      	return text[:limit] + "…"
      }
    teaser_test.go: |
      package app

      import "testing"

      func TestTeaser(t *testing.T) {
      	for body, want := range map[string]string{"a\nb": "a b", "été": "été", "abcd": "abc…"} {
      		if got := (Post{Body: body}).Teaser(3); got != want {
      			t.Error(got)
      		}
      	}
      }
bug:
  what: A long body with accents is cut in the middle of a character.
  fix:
    teaser.go:
      - { find: "text[:limit]", replace: "string([]rune(text)[:limit])" }
witness:
  location: teaser.go:14
  promise: { quote: "No character is ever split", source: "teaser.go:8" }
  path: witness_test.go
  code: |
    package app

    import "testing"

    func TestWitness(t *testing.T) {
    	if got := (Post{Body: "ééééé"}).Teaser(3); got != "ééé…" {
    		t.Fatalf("%q", got)
    	}
    }
