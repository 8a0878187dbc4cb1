package pairing

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
)

// BenchmarkSteps counts random cores of n=68 with each sort of steps in turn, and fails if they differ.
// It projects the CPU time of each pass.
func BenchmarkSteps(b *testing.B) {
	for pass := range 2 {
		b.Run(fmt.Sprint("pass", pass), func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			split, random, sorts := NewSplit(68, pass == 1, 1), rand.New(rand.NewPCG(1, 2)), matchersHere()
			counters, counts, spent := make([]*Lists, len(sorts)), make([]uint64, len(sorts)), make([]time.Duration, len(sorts))
			for i, sort := range sorts {
				counters[i] = newLists(sort.make())
			}
			for b.Loop() {
				core := split.core(random.Int64N(split.cores))
				for i, counter := range counters {
					start := cputime.Thread()
					counts[i] = counter.pairings(split, core, nil)
					spent[i] += cputime.Thread() - start
				}
				if slices.Min(counts) != slices.Max(counts) {
					b.Fatalf("the core %b has %v pairings", core, counts)
				}
			}
			for i, sort := range sorts {
				b.ReportMetric(spent[i].Hours()*float64(split.cores)/float64(b.N), sort.name+"-hours")
			}
		})
	}
}
