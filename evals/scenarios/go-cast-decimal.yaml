format: 1
purpose: Among many changes, a helper cuts off too much of a number.
tags: [real, large]
toolchain: go
fixture:
  go: { package: github.com/spf13/cast, parent: v1.8.0, diff: v1.9.0, date: 2025-06-01 }
  message: Release 1.9.0. Add generic conversions, resolve named types and pointers, take decimal strings as integers, and split the code into files.
bug:
  what: Whatever follows a dot is dropped, so that "1.5e3" and "1.abc" become the integer 1.
  fixedVersion: v1.9.2
otherCatches: unlabelled
witness:
  location: number.go:1
  path: witness_test.go
  code: |
    package cast

    import "testing"

    func TestWitness(t *testing.T) {
    	if got, err := ToIntE("1.5e3"); err == nil && got != 1500 {
    		t.Fatal(got)
    	}
    }
