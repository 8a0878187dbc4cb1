package gpu

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/tile/tiletest"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// With -short these tests are small enough for the stand-in driver of internal/tests/cudatest.

func newKernel(t *testing.T, levelNodes uint64) *Kernel {
	if _, err := Devices(); err != nil {
		t.Skip("no GPU: ", err)
	}
	card, err := Open(0)
	if err != nil {
		t.Fatal(err)
	}
	return &Kernel{card: card, levelNodes: levelNodes}
}

func TestCardCountsTheKnownTiles(t *testing.T) {
	k := newKernel(t, 0)
	for n := tile.SmallestKnown; n <= 2*tile.MaxLines; n++ {
		if testing.Short() && !slices.Contains([]int{15, 22, 25, 32}, n) {
			continue
		}
		known := tile.Known{N: n}
		got, err := k.Count(t.Context(), known.Tile())
		if err := cmp.Or(err, known.Compare("the card", got)); err != nil {
			t.Errorf("n=%d: %v", n, err)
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
			shapes = append(shapes, shape{n, side, side, 1 << tile.MaxLines, 1}, shape{n, side + 1, side - 1, 1 << tile.MaxLines, 0.8})
		}
	}
	roomy, inParts := newKernel(t, 0), newKernel(t, 1<<12)
	if !testing.Short() {
		inParts.levelNodes = 1 << 20
	}
	random, processor := rand.New(rand.NewPCG(13, 14)), plain.Count
	for _, instructions := range slices.Backward(vector.All) {
		if instructions.Unavailable() == nil {
			processor = instructions.NewKernel().Count
		}
	}
	for _, s := range shapes {
		for want := (tile.Uint128{}); want == (tile.Uint128{}); {
			piece := tiletest.RandomTile(tiletest.OpenBoard(s.n, s.density, random), s.evenRows, s.oddRows, random)
			piece.OddCols = piece.OddCols[:min(s.oddCols, len(piece.OddCols))]
			want = processor(piece, nil)
			for _, k := range []*Kernel{roomy, inParts} {
				if got, err := k.Count(t.Context(), piece); err != nil || got != want {
					t.Errorf("%+v with levels of %d: the card counts %v and the processor %v: %v", s, k.levelNodes, got.Big(), want.Big(), err)
				}
			}
		}
	}
}
