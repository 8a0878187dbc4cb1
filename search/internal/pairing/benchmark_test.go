package pairing

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
)

// BenchmarkSteps counts random cores of n=68 with each sort of steps in turn, and fails if they differ.
func BenchmarkSteps(b *testing.B) {
	if !hasAVX2 {
		b.Skip("there is only one sort here")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	split, random := NewSplit(68, false, 1), rand.New(rand.NewPCG(1, 2))
	counters := [2]*Lists{{matcher: wordMatcher()}, {matcher: vectorMatcher()}}
	var spent [2]time.Duration
	for b.Loop() {
		core, counts := split.core(random.Int64N(split.cores)), [2]uint64{}
		for i, counter := range counters {
			start := cputime.Thread()
			counts[i] = counter.pairings(split, core, nil)
			spent[i] += cputime.Thread() - start
		}
		if counts[0] != counts[1] {
			b.Fatalf("the core %b has %v pairings", core, counts)
		}
	}
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "words/avx2")
	b.ReportMetric(spent[1].Hours()*float64(split.cores)/float64(b.N), "avx2-hours")
}
