package rolled

import (
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

var size = flag.Int("size", 28, "the board of BenchmarkGain")

// projection is the samples of one split's time.
type projection struct {
	method.Split
	samples, sum, squares float64
}

func (p *projection) add(b *testing.B, on *method.Thread, random *rand.Rand) {
	seconds, err := p.SampleSeconds(b.Context(), on, random)
	if err != nil {
		b.Fatal(err)
	}
	p.samples, p.sum, p.squares = p.samples+1, p.sum+seconds, p.squares+seconds*seconds
}

func (p *projection) days() float64 { return p.sum / p.samples / 86400 }

func (p *projection) relativeError() float64 { return math.Sqrt(p.squares/(p.sum*p.sum) - 1/p.samples) }

// BenchmarkGain projects the CPU time of plan versions 1 and 3, sampling each for a second in turn.
func BenchmarkGain(b *testing.B) {
	for _, instructions := range vector.All {
		b.Run(instructions.String(), func(b *testing.B) {
			if err := instructions.Unavailable(); err != nil {
				b.Skip(err)
			}
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			on, random := &method.Thread{Vectors: instructions.NewKernel()}, rand.New(rand.NewPCG(rand.Uint64(), 0))
			on.Vectors.Allow(1 << 30)
			flat, rolled := &projection{Split: parity.NewSplit(tile.AllOpen(*size), false, 1)}, &projection{Split: NewSplit(*size, false, 1, 1)}
			for _, p := range []*projection{rolled, flat} { // the first touch of the memory is not timed
				(&projection{Split: p.Split}).add(b, on, random)
			}
			for b.Loop() {
				for _, p := range []*projection{flat, rolled} {
					for end := cputime.Thread() + time.Second; cputime.Thread() < end; {
						p.add(b, on, random)
					}
				}
			}
			b.ReportMetric(flat.days(), "v1-days")
			b.ReportMetric(rolled.days(), "v3-days")
			b.ReportMetric(flat.days()/rolled.days(), "v1/v3")
			b.ReportMetric(100*math.Hypot(flat.relativeError(), rolled.relativeError()), "%-standard-error")
		})
	}
}
