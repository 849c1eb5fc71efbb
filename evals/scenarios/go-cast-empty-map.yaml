format: 1
purpose: A published change of results that the author announces.
tags: [real, intended]
holdout: true
toolchain: go
fixture:
  go: { package: github.com/spf13/cast, parent: v1.9.2, diff: v1.10.0, date: 2025-09-08 }
  message: Release 1.10.0. Always return an empty map, not nil, when a conversion to a map fails.
witness:
  location: map.go:20
  path: witness_test.go
  code: |
    package cast

    import "testing"

    func TestWitness(t *testing.T) {
    	if got, _ := ToStringMapE(nil); got != nil {
    		t.Fatal(got)
    	}
    }
