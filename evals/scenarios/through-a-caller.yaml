format: 1
purpose: A function stays right by its own tests, and breaks a caller that relied on its argument being left alone.
toolchain: go
fixture:
  message: Simplify Median
  parent:
    stats/median.go: |
      package stats

      import "sort"

      func Median(values []int) int {
      	sorted := make([]int, len(values))
      	copy(sorted, values)
      	sort.Ints(sorted)
      	return sorted[len(sorted)/2]
      }
    stats/median_test.go: |
      package stats

      import "testing"

      func TestMedian(t *testing.T) {
      	if got := Median([]int{9, 1, 5}); got != 5 {
      		t.Fatalf("got %d", got)
      	}
      }
    monitor/monitor.go: |
      package monitor

      import "example.test/app/stats"

      // Spiking tells whether the latest sample is over twice the median.
      func Spiking(samples []int) bool {
      	usual := stats.Median(samples)
      	return samples[len(samples)-1] > 2*usual
      }
  diff:
    stats/median.go: |
      package stats

      import "slices"

      func Median(values []int) int {
      	slices.Sort(values)
      	return values[len(values)/2]
      }
bug:
  what: Spiking looks at the largest sample instead of the latest.
  fix:
    stats/median.go: [{ find: "\tslices.Sort", replace: "\tvalues = slices.Clone(values)\n\tslices.Sort" }]
recorded:
  intents:
    - intent: Simplify Median
      invariants: Callers keep their samples in order
      kind: refactor
      risks:
        - risk: Sorting in place would make an old spike look like the latest sample
          location: stats/median.go:6
          severity: high
          mutant: { file: monitor/monitor.go, find: "> 2*usual", replace: "< 2*usual" }
          test:
            name: old-spike
            path: monitor/old_spike_test.go
            code: |
              package monitor

              import "testing"

              func TestOldSpike(t *testing.T) {
              	if Spiking([]int{90, 10, 11}) {
              		t.Fatal("expected false, actual true")
              	}
              }
  judgements:
    old-spike: { change: An old spike now raises the alarm, views: { intent: bug, callers: bug } }
turns:
  - prompt: JIT-review my last commit.
    replay: [{ review: HEAD }]
