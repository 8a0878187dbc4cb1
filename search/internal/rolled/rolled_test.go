package rolled

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// vectorKernels has one of each that runs here, by name.
var vectorKernels = sync.OnceValue(func() map[string]*vector.Kernel {
	kernels := map[string]*vector.Kernel{}
	for _, instructions := range vector.All {
		if instructions.Unavailable() == nil {
			kernels[instructions.String()] = instructions.NewKernel()
		}
	}
	return kernels
})

func fastestKernel(t *testing.T) *vector.Kernel {
	for _, instructions := range vector.All {
		if kernel := vectorKernels()[instructions.String()]; kernel != nil {
			return kernel
		}
	}
	t.Skip("no vector kernel runs here")
	return nil
}

// randomPiece is some of the sets and cuts of a real tile, whose Ce has a given size.
func randomPiece(n, size, evenRows, oddRows, oddCols, band int, random *rand.Rand) piece {
	t := newTiling(n, random.IntN(2) == 1, mostUnits(n), 1)
	strips := slices.DeleteFunc(slices.Clone(t.strips), func(s strip) bool { return s.evenCols.size() != size })
	s := strips[random.IntN(len(strips))]
	run := func(sets []half, most int) []half {
		most = min(most, len(sets))
		return sets[random.IntN(len(sets)-most+1):][:most]
	}
	p := t.whole(s)
	p.evenRows, p.oddRows, p.oddCols = run(p.evenRows, evenRows), run(p.oddRows, oddRows), run(p.oddCols, oddCols)
	cuts := t.cuts(s.evenCols, tile.Even)
	band = min(band, cuts.size())
	p.band.first = cuts.first + random.IntN(cuts.size()-band+1)
	p.band.end = p.band.first + band
	return p
}

func TestWeightsAddUpAtEverySize(t *testing.T) {
	for n := 2; n <= MaxN && (n <= 26 || !testing.Short()); n += 2 {
		for _, secondPass := range []bool{false, true} {
			if err := NewSplit(n, secondPass, 1, 1).CheckWeights(t.Context()); err != nil {
				t.Error(err)
			}
		}
	}
	split := NewSplit(12, false, 1, 1)
	split.strips = split.strips[1:]
	if err := split.CheckWeights(t.Context()); !errors.Is(err, tile.ErrSelfCheck) {
		t.Errorf("with a Ce left out, the check gives %v", err)
	}
}

func TestTilesHoldEachStateAndCutOnce(t *testing.T) {
	type place struct {
		evenCols, evenRows, oddRows half
		cut                         int
	}
	for _, n := range []int{2, 8, 14, 18} {
		for _, wanted := range []int64{1, 300, 5000} {
			tiles, seen := newTiling(n, wanted == 300, mostUnits(n), wanted), map[place]bool{}
			if tiles.tiles < wanted && tiles.units > 1 {
				t.Errorf("n=%d has only %d tiles of the %d wanted", n, tiles.tiles, wanted)
			}
			var weight, want uint64
			for number := range tiles.tiles {
				p := tiles.tile(number)
				weight += p.weight()
				for unit := range p.units() {
					evenRows, oddRows := p.rowsOf(unit)
					at := place{p.evenCols, evenRows, oddRows, p.band.first}
					if seen[at] || p.units() > tiles.units {
						t.Fatalf("n=%d: tile %d has %d units, among them %v", n, number, p.units(), at)
					}
					seen[at] = true
				}
			}
			for _, s := range tiles.strips {
				p := tiles.whole(s)
				p.band = p.cuts(p.evenCols, tile.Even)
				want += p.weight()
			}
			if weight != want {
				t.Errorf("n=%d: %d tiles weigh %d, not %d", n, tiles.tiles, weight, want)
			}
		}
	}
}

// Each way to lay a set's shape on the ordinary board must come from just one cut.
func TestASetsCutsGiveEachOfItsImagesOnce(t *testing.T) {
	for n := 2; n <= 20; n += 2 {
		r := newRing(n)
		for parity := range 2 {
			seen := map[half]bool{}
			for number, least := range r.least {
				if half(number) != least {
					continue
				}
				for cuts := r.cuts(least, parity); cuts.first < cuts.end; cuts.first++ {
					var onBoard half
					for line := range n {
						if r.has(least, parity, cuts.first+line) {
							if (cuts.first+n)%2 == 1 { // a mirror brings the lines back to their own parity
								line = n - 1 - line
							}
							onBoard |= 1 << (line / 2)
						}
					}
					if seen[onBoard] {
						t.Fatalf("n=%d: two cuts of %b give %b", n, least, onBoard)
					}
					seen[onBoard] = true
				}
			}
			if len(seen) != len(r.least) {
				t.Errorf("n=%d: the cuts give %d sets of the %d", n, len(seen), len(r.least))
			}
		}
	}
}

func TestSweepsMatchThePlainKernelWhateverTheirRoom(t *testing.T) {
	fastestKernel(t)
	random, solutions := rand.New(rand.NewPCG(1, 2)), false
	for trial := range 40 {
		n := 4 + 2*(trial%8)
		p := randomPiece(n, max(n/4-random.IntN(3), 0), 1+random.IntN(12), 1+random.IntN(3), 1+random.IntN(200), 1+random.IntN(n), random)
		want := countPlainly(p, nil)
		solutions = solutions || n == 18 && want.Low > 0
		for name, kernel := range vectorKernels() {
			for _, room := range []int{1 << 30, 1 << 11} {
				kernel.Roll(n, nil, func(roller *vector.Roller) {
					if got := countBySweeps(p, roller, room, nil); got != want {
						t.Errorf("trial %d, n=%d, room for %d: %s counts %v, not %v", trial, n, room, name, got, want)
					}
				})
			}
		}
	}
	if !solutions {
		t.Error("no piece of the largest board had a solution")
	}
}

// countByOrdinaryStates cuts the rings open in each way, and has package parity's kernel count each board.
// It mirrors the board at an odd cut, so that lines keep their parity and all the Co make one tile.
func countByOrdinaryStates(p piece, kernel *vector.Kernel) (total tile.Uint128) {
	board := tile.NewSplit(tile.AllOpen(p.n), false, 1).Board
	open := func(s half, parity, cut int) (set tile.Set) {
		for bit, line := range board.Lines[parity] {
			if cut&1 == 1 {
				line = p.n - 1 - line
			}
			if p.has(s, parity, cut+line) {
				set |= 1 << bit
			}
		}
		return set
	}
	for left := p.band.first; left < p.band.end; left++ {
		byWeight := map[uint64][]tile.Set{}
		for _, oddCols := range p.oddCols {
			byWeight[p.colWeight(oddCols)] = append(byWeight[p.colWeight(oddCols)], open(oddCols, tile.Odd, left))
		}
		for unit := range p.units() {
			evenRows, oddRows := p.rowsOf(unit)
			for tops := p.cuts(oddRows, tile.Odd); tops.first < tops.end; tops.first++ {
				states := tile.Tile{
					Board: board, Rule: tile.Asymmetric{}, EvenCols: open(p.evenCols, tile.Even, left),
					EvenRows: []tile.Set{open(evenRows, tile.Even, tops.first)}, OddRows: []tile.Set{open(oddRows, tile.Odd, tops.first)},
				}
				for weight, oddCols := range byWeight {
					states.OddCols = oddCols
					total = total.Plus(kernel.Count(states, nil).Times(weight * p.unitWeight(evenRows, oddRows)))
				}
			}
		}
	}
	return total
}

func TestLargeBoardsMatchTheirOrdinaryStates(t *testing.T) {
	ordinary, random := fastestKernel(t), rand.New(rand.NewPCG(3, 4))
	trials := 6
	if testing.Short() {
		trials = 1
	}
	for n := 26; n <= MaxN; n += 2 {
		solutions := false
		for trial := range trials {
			p := randomPiece(n, n/4-trial%3/2, 2+trial%2, 1+trial%2, 2, 2+trial/4*4, random)
			if trial == 5 { // with every Co, for lattices of full size
				p = randomPiece(n, n/4-1, 1, 1, 1<<16, 3, random)
			}
			want := countByOrdinaryStates(p, ordinary)
			solutions = solutions || want.Low > 0
			for name, kernel := range vectorKernels() {
				if got := count(p, kernel, nil); got != want {
					t.Errorf("n=%d, trial %d: %s counts %v, not %v", n, trial, name, got, want)
				}
			}
		}
		if !solutions {
			t.Errorf("n=%d: no piece had a solution", n)
		}
	}
}

func TestKnownPiecesMatchTheirOrdinaryStates(t *testing.T) {
	for n := smallestKnown; n <= MaxN && (n <= 22 || !testing.Short()); n += 2 {
		if got := countByOrdinaryStates(knownPiece(n), fastestKernel(t)); got != (tile.Uint128{Low: knownPieces[n]}) || got.Low == 0 {
			t.Errorf("n=%d: the known piece has %d solutions, not %d", n, got.Low, knownPieces[n])
		}
	}
}

func TestCheckFindsAWrongCount(t *testing.T) {
	for _, instructions := range vector.All {
		if instructions.Unavailable() != nil {
			continue
		}
		split, on := NewSplit(20, false, 1, 1), &method.Thread{Vectors: instructions.NewKernel()}
		knownPieces[20]++
		err := split.Check(t.Context(), on)
		if knownPieces[20]--; !errors.Is(err, tile.ErrSelfCheck) {
			t.Errorf("%s: against a wrong count, the check gives %v", instructions, err)
		}
		if err := split.Check(t.Context(), on); err != nil {
			t.Errorf("%s: %v", instructions, err)
		}
	}
}

func TestAFactorThatIsTooLargeIsNoticed(t *testing.T) {
	meetings := []meeting{{entry: 1, goal: 0, weight: 2}, {entry: 0, goal: 1, weight: 1}, {entry: 1, goal: 1, weight: 1}}
	share := make([]uint32, 2)
	if !gatherShare(share, []uint32{factorLimit/2 - 4, 7}, meetings) || !slices.Equal(share, []uint32{7, factorLimit - 1}) {
		t.Errorf("the greatest share does not fit: %v", share)
	}
	if !add([]uint32{5, 0}, share) || add([]uint32{5, 1}, share) || add([]uint32{0, factorLimit - 1}, share) {
		t.Error("a sum is misjudged")
	}
	for _, counts := range [][]uint32{{factorLimit/2 - 4, 8}, {1 << 31, 0}} {
		if gatherShare(share, counts, meetings) {
			t.Errorf("the counts %v pass", counts)
		}
	}
}

func TestDotCarries(t *testing.T) {
	most := slices.Repeat([]uint32{1<<32 - 1}, 37)
	want := new(big.Int).SetUint64((1<<32 - 1) * (1<<32 - 1))
	if got := dot(most, most).Big(); got.Cmp(want.Mul(want, big.NewInt(37))) != 0 {
		t.Errorf("the sum is %v, not %v", got, want)
	}
}

// A whole tile of the largest board takes minutes, so the test would time out if a kernel went on.
func TestACountStops(t *testing.T) {
	threads := []*method.Thread{{}}
	for _, kernel := range vectorKernels() {
		threads = append(threads, &method.Thread{Vectors: kernel})
	}
	split := NewSplit(MaxN, false, 1, 1<<40)
	for _, on := range threads {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		if got, err := split.Count(ctx, on, split.Chunks()/2); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a stopped count gives %v, %v", got, err)
		}
		cancel()
	}
}

func TestSamplesOfTheTimeArePositive(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{2, 12, smallestSampledBySweeps} {
		split := NewSplit(n, false, 1000, 1000)
		for _, on := range []*method.Thread{{}, {Vectors: fastestKernel(t)}} {
			var sum float64
			for range 2 {
				seconds, err := split.SampleSeconds(t.Context(), on, random)
				if sum += seconds; err != nil || seconds < 0 {
					t.Errorf("n=%d: a sample gives %v, %v", n, seconds, err)
				}
			}
			if !(sum > 0) && n > 2 {
				t.Errorf("n=%d: the samples add up to %v", n, sum)
			}
		}
	}
}
