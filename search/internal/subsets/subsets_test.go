package subsets

import (
	"math/bits"
	"testing"
)

func TestSetsAreNumberedInAscendingOrder(t *testing.T) {
	for elements := range 12 {
		seen := make([]int64, elements+1)
		for set := range uint64(1) << elements {
			size := bits.OnesCount64(set)
			if got := At(elements, size, seen[size]); got != set {
				t.Fatalf("set %d of size %d among %d is %b, not %b", seen[size], size, elements, got, set)
			}
			seen[size]++
		}
		for size, want := range append(seen, 0) {
			if got := Count(elements, size); got != want {
				t.Errorf("Count(%d, %d) = %d, want %d", elements, size, got, want)
			}
		}
	}
}
