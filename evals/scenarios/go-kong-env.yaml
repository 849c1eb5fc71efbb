format: 1
purpose: Environment variables move into a resolver, which runs only for flags.
tags: [real]
toolchain: go
fixture:
  go: { package: github.com/alecthomas/kong, parent: v1.7.0, diff: v1.8.0, date: 2025-02-09, omit: [bin, _examples] }
  suite: go test -vet=off ./...
  message: Release 1.8.0. Load environment variables through a resolver, and simplify the search for hooks.
bug:
  what: An argument gets its environment variable only on the first parse.
  fixedVersion: v1.8.1
otherCatches: unlabelled
witness:
  location: resolver.go:84
  path: witness_test.go
  code: |
    package kong

    import "testing"

    func TestWitness(t *testing.T) {
    	t.Setenv("CITY", "Oslo")
    	var cli struct {
    		City string `arg:"" optional:"" env:"CITY"`
    	}
    	parser := Must(&cli)
    	for round := 1; round <= 2; round++ {
    		if _, err := parser.Parse(nil); err != nil || cli.City != "Oslo" {
    			t.Fatal(round, cli.City, err)
    		}
    	}
    }
