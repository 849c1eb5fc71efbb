format: 1
purpose: A patch release renames an exported field.
tags: [real]
holdout: true
toolchain: go
fixture:
  go: { package: github.com/spf13/pflag, parent: v1.0.7, diff: v1.0.8, date: 2025-08-31 }
  suite: go test -vet=off ./...
  message: Release 1.0.8. Add CopyToGoFlagSet, print defaults in order, stop printing ErrHelp, and reset the arguments on each parse.
bug:
  what: Code that uses ParseErrorsWhitelist no longer compiles.
  fixedVersion: v1.0.9
otherCatches: unlabelled
witness:
  location: flag.go:140
  path: witness_test.go
  code: |
    package pflag

    import (
    	"reflect"
    	"testing"
    )

    func TestWitness(t *testing.T) {
    	if _, ok := reflect.TypeOf(FlagSet{}).FieldByName("ParseErrorsWhitelist"); !ok {
    		t.Fatal("the field is gone")
    	}
    }
