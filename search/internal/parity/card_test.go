package parity

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/gpu"
)

// With -short these tests are small enough for the stand-in driver of internal/tests/cudatest.

func newCardKernel(t *testing.T, b budget) *cardKernel {
	if _, err := gpu.Devices(); err != nil {
		t.Skip("no GPU: ", err)
	}
	card, err := gpu.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	return &cardKernel{card: card, workspace: workspace{budget: b}}
}

func TestCardCountsTheKnownTiles(t *testing.T) {
	k := newCardKernel(t, budget{})
	for n := smallestKnownTile; n < len(knownTiles); n++ {
		if testing.Short() && !slices.Contains([]int{15, 22, 25, 32}, n) {
			continue
		}
		if got, err := k.count(t.Context(), knownTile(n)); err != nil || got != (uint128{low: knownTiles[n]}) {
			t.Errorf("n=%d: the card counts %v, not %d: %v", n, got.big(), knownTiles[n], err)
		}
	}
}

func TestCardAgreesWithTheProcessorOnRandomTiles(t *testing.T) {
	type shape struct {
		n, evenRows, oddRows, oddCols int
		density                       float64
	}
	shapes := []shape{{9, 9, 9, 9, 1}, {14, 40, 40, 40, 0.9}, {19, 3, 128, 20, 1}, {20, 128, 2, 9, 0.9}, {27, 2, 3, 4, 0.9}, {32, 2, 1, 2, 0.7}}
	if !testing.Short() {
		for n := 15; n <= 32; n++ {
			side := min(128, 1<<((38-n)/2))
			shapes = append(shapes, shape{n, side, side, 1 << maxLines, 1}, shape{n, side + 1, side - 1, 1 << maxLines, 0.8})
		}
	}
	roomy, inParts := newCardKernel(t, budget{}), newCardKernel(t, budget{levelNodes: 1 << 12})
	if !testing.Short() {
		inParts.budget.levelNodes = 1 << 20
	}
	random, processor := rand.New(rand.NewPCG(13, 14)), NewSolver(Kernels[slices.IndexFunc(Kernels, Kernel.OnProcessor)]).kernel
	for _, s := range shapes {
		for want := (uint128{}); want == (uint128{}); {
			tile := randomTile(openBoard(s.n, s.density, random), s.evenRows, s.oddRows, random)
			tile.oddCols = tile.oddCols[:min(s.oddCols, len(tile.oddCols))]
			want = processor.count(tile, nil)
			for _, k := range []*cardKernel{roomy, inParts} {
				if got, err := k.count(t.Context(), tile); err != nil || got != want {
					t.Errorf("%+v with %+v: the card counts %v and the processor %v: %v", s, k.budget, got.big(), want.big(), err)
				}
			}
		}
	}
}
