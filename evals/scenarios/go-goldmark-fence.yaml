format: 1
purpose: A feature that touches every parser swaps an offset for an indent.
tags: [real, large]
holdout: true
toolchain: go
fixture:
  go: { package: github.com/yuin/goldmark, parent: v1.7.17, diff: v1.8.0, date: 2026-03-24, omit: [_benchmark, _tools, fuzz] }
  suite: go test -vet=off -skip Performance ./...
  message: Release 1.8.0. Give every node its position in the source.
bug:
  what: A code fence that is indented with a tab inside a quote or a list is misread.
  fixedVersion: v1.8.5
otherCatches: unlabelled
witness:
  location: parser/fcode_block.go:37
  path: witness_test.go
  code: |
    package goldmark

    import (
    	"bytes"
    	"testing"
    )

    func TestWitness(t *testing.T) {
    	var html bytes.Buffer
    	if err := Convert([]byte("> \t```\n> b\n> ```\n"), &html); err != nil || html.String() != "<blockquote>\n<pre><code>b\n</code></pre>\n</blockquote>\n" {
    		t.Fatal(html.String(), err)
    	}
    }
