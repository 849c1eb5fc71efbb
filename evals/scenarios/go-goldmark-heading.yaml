format: 1
purpose: A rewritten parser loses the shortest heading.
tags: [real]
toolchain: go
fixture:
  go: { package: github.com/yuin/goldmark, parent: v1.7.13, diff: v1.7.14, date: 2026-01-04, omit: [_benchmark, _tools, fuzz] }
  suite: go test -vet=off -skip Performance ./...
  message: Release 1.7.14. Mend the parsing of attributes in headings.
bug:
  what: A heading of one letter comes out empty.
  fixedVersion: v1.7.15
otherCatches: unlabelled
witness:
  location: parser/atx_heading.go:129
  path: witness_test.go
  code: |
    package goldmark

    import (
    	"bytes"
    	"testing"
    )

    func TestWitness(t *testing.T) {
    	var html bytes.Buffer
    	if err := Convert([]byte("## Q\n"), &html); err != nil || html.String() != "<h2>Q</h2>\n" {
    		t.Fatal(html.String(), err)
    	}
    }
