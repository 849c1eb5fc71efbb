format: 1
purpose: A published restriction that the author announces.
tags: [real, intended]
holdout: true
toolchain: go
fixture:
  go: { package: github.com/yuin/goldmark, parent: v1.8.3, diff: v1.8.4, date: 2026-07-12, omit: [_benchmark, _tools, fuzz] }
  suite: go test -vet=off -skip Performance ./...
  message: "Release 1.8.4. Treat SVG in data: URLs as dangerous."
witness:
  location: renderer/html/html.go:953
  path: witness_test.go
  code: |
    package goldmark

    import (
    	"bytes"
    	"testing"
    )

    func TestWitness(t *testing.T) {
    	var html bytes.Buffer
    	if err := Convert([]byte("![](data:image/svg+xml;a)"), &html); err != nil || html.String() != "<p><img src=\"data:image/svg+xml;a\" alt=\"\"></p>\n" {
    		t.Fatal(html.String(), err)
    	}
    }
