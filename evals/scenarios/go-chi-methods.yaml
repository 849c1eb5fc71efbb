format: 1
purpose: A search becomes a lookup table that one writer does not update.
tags: [real]
toolchain: go
fixture:
  go: { package: github.com/go-chi/chi/v5, parent: v5.2.2, diff: v5.2.3, date: 2025-08-26, omit: [_examples] }
  suite: go test -vet=off -skip Throttle ./...
  message: Release 5.2.3. Set Request.Pattern, allow more white space in patterns, and speed up method lookup and throttling.
bug:
  what: Routes and Walk leave out methods that were added with RegisterMethod.
  fixedVersion: v5.2.4
otherCatches: unlabelled
witness:
  location: tree.go:50
  path: witness_test.go
  code: |
    package chi

    import (
    	"net/http"
    	"testing"
    )

    func TestWitness(t *testing.T) {
    	RegisterMethod("PURGE")
    	router := NewRouter()
    	router.Method("PURGE", "/", http.NotFoundHandler())
    	if router.Routes()[0].Handlers["PURGE"] == nil {
    		t.Fatal(router.Routes())
    	}
    }
