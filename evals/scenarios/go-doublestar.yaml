format: 1
purpose: A published speed-up that keeps behaviour.
tags: [real, harmless]
holdout: true
toolchain: go
fixture:
  go: { package: github.com/bmatcuk/doublestar/v4, parent: v4.9.0, diff: v4.9.1, date: 2025-07-26, omit: [examples] }
  suite: go test -vet=off -run Match .
  message: Release 4.9.1. Build fewer strings when a pattern is tested for matching nothing.
witness:
  location: match.go:310
  path: witness_test.go
  code: |
    package doublestar

    import "testing"

    func TestWitness(t *testing.T) {
    	if ok, err := Match("a{,b}{c,*}", "a"); !ok || err != nil {
    		t.Fatal(ok, err)
    	}
    }
