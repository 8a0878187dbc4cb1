package vector

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/tile/tiletest"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// cramped makes a kernel search its levels in parts, and cut its tiles.
var cramped = budget{levelNodes: 1 << 16, blackBytes: 1 << 20}

// forEachKernel runs a test on all instructions, and skips those that cannot run here.
func forEachKernel(t *testing.T, test func(*testing.T, *Instructions)) {
	for _, k := range All {
		t.Run(k.name, func(t *testing.T) {
			if err := k.Unavailable(); err != nil {
				t.Skip(err)
			}
			test(t, k)
		})
	}
}

// startingWith makes a kernel that tries one engine on every tile that it takes.
func startingWith(k *Instructions, first int, b budget) *Kernel {
	engines := k.wholeEngines()[first:]
	engines[0].suits = nil
	return newKernel(engines, b)
}

type counter func(tile.Tile, tile.Stopper) tile.Uint128

// everyWay has a kernel for each engine of each vector kernel that runs here, so that an engine
// is also tried on tiles that would go to another. Each comes with both budgets.
func everyWay() map[string]counter {
	ways := map[string]counter{}
	for _, k := range All {
		if k.Unavailable() != nil {
			continue
		}
		for first := range k.wholeEngines() {
			for _, b := range []budget{usualBudget, cramped} {
				ways[fmt.Sprintf("%s from engine %d with %+v", k.name, first, b)] = startingWith(k, first, b).Count
			}
		}
	}
	return ways
}

func TestKernelsAgreeOnLargeBoards(t *testing.T) {
	random, ways := rand.New(rand.NewPCG(5, 6)), everyWay()
	if len(ways) == 0 {
		t.Skip("no vector kernel runs here")
	}
	for _, c := range []struct {
		n, evenRows, oddRows int
		density              float64
	}{
		// Each width of count, with whole tiles, part-filled groups of lanes, and long lists.
		{19, 128, 128, 1}, {20, 64, 64, 1}, {21, 65, 70, 1}, {22, 33, 35, 1}, {23, 33, 5, 1}, {24, 5, 33, 1}, {24, 40, 40, 0.7},
		{25, 33, 2, 1}, {26, 9, 10, 1}, {27, 9, 3, 1}, {28, 3, 9, 1}, {28, 32, 32, 0.6},
		{29, 4, 2, 1}, {30, 2, 2, 1}, {31, 1, 1, 1}, {32, 1, 1, 1}, {31, 9, 9, 0.6}, {32, 6, 5, 0.65},
	} {
		if testing.Short() {
			c.density *= 0.75
			c.evenRows, c.oddRows = (c.evenRows+1)/2, (c.oddRows+1)/2
		}
		for want := (tile.Uint128{}); want == (tile.Uint128{}); {
			piece := tiletest.RandomTile(tiletest.OpenBoard(c.n, c.density, random), c.evenRows, c.oddRows, random)
			want = plain.Count(piece, nil)
			for name, k := range ways {
				if got := k(piece, nil); got != want {
					t.Errorf("%+v: %s counts %v and the plain kernel %v", c, name, got.Big(), want.Big())
				}
			}
		}
	}
}

// With so many rows of one colour, a unit has more seeds than a level holds.
func TestKernelsAgreeWhenTheSeedsComeInParts(t *testing.T) {
	const n, size = 29, 10
	random := rand.New(rand.NewPCG(9, 10))
	split := tile.NewSplit(tiletest.OpenBoard(n, 1, random), false, 1)
	var lopsided tile.Tile
	var want tile.Uint128
	for want == (tile.Uint128{}) {
		if lopsided, _ = split.RandomTile(random); lopsided.EvenCols.Size() == size {
			lopsided.EvenRows, lopsided.OddRows = lopsided.EvenRows[:1], lopsided.OddRows[:1]
			want = plain.Count(lopsided, nil)
		}
	}
	for name, k := range everyWay() {
		if got := k(lopsided, nil); got != want {
			t.Errorf("%s counts %v and the plain kernel %v", name, got.Big(), want.Big())
		}
	}
}

// backtrack counts a unit's solutions one by one, on the whole board.
func backtrack(t tile.Tile) (solutions uint64) {
	b := t.Board
	blackRows, blackCols := b.Mask(tile.Even, t.EvenRows[0])|b.Mask(tile.Odd, t.OddRows[0]), b.Mask(tile.Even, t.EvenCols)
	var allowed []uint32
	var order []int
	for _, colour := range []uint32{1, 0} {
		for row := range b.N {
			if blackRows>>row&1 != colour {
				continue
			}
			var cols uint32
			for col := range b.N {
				isBlack := (row+col)%2 == 0
				if isBlack == (colour == 1) && (col%2 == 1 || blackCols>>col&1 == colour) {
					cols |= 1 << col
				}
			}
			order, allowed = append(order, row), append(allowed, cols&b.Open[row])
		}
	}
	var place func(depth int, cols uint32, rising, falling uint64)
	place = func(depth int, cols uint32, rising, falling uint64) {
		if depth == b.N {
			solutions++
			return
		}
		down, up := order[depth], b.N-1-order[depth]
		for free := allowed[depth] &^ (cols | uint32(rising>>down) | uint32(falling>>up)); free != 0; free &= free - 1 {
			queen := free & -free
			place(depth+1, cols|queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
		}
	}
	place(0, 0, 0, 0)
	return solutions
}

// Closing cells at random keeps the larger boards within reach of backtracking.
func TestUnitsMatchBacktracking(t *testing.T) {
	random, ways := rand.New(rand.NewPCG(7, 8)), everyWay()
	ways["the plain kernel"] = plain.Count
	for n := 24; n <= 32; n++ {
		density := math.Pow(23/float64(n), 2.2)
		if testing.Short() {
			density *= 0.96
		}
		for want := uint64(0); want == 0; {
			open := tiletest.OpenBoard(n, density, random)
			unit := tiletest.RandomTile(open, 1, 1, random)
			unit.Rule, unit.OddCols = tile.Asymmetric{}, slices.Collect(tile.SetsOfSize(n/2, unit.OddRows[0].Size(), 0))
			want = backtrack(unit)
			for name, k := range ways {
				if got := k(unit, nil); got != (tile.Uint128{Low: want}) {
					t.Errorf("n=%d: %s counts %v, and backtracking %d", n, name, got.Big(), want)
				}
			}
		}
	}
}

func TestATileThatOverflowsIsCountedWider(t *testing.T) {
	forEachKernel(t, func(t *testing.T, row *Instructions) {
		for first, e := range row.wholeEngines() {
			if lanes, ok := e.engine.(*laneEngine); ok && lanes.steps.CountBytes <= 2 {
				testOverflow(t, startingWith(row, first, usualBudget), min(30, lanes.steps.NodeBits/2+1))
			}
		}
	})
}

// A large board has units with thousands of placements for one Co.
func testOverflow(t *testing.T, k *Kernel, n int) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 300 {
		unit := tiletest.RandomTile(tiletest.OpenBoard(n, 1, nil), 1, 1, random)
		if _, exact := k.engines[0].count(k.workspace, unit); exact {
			continue
		}
		want := plain.Count(unit, nil)
		if got := k.Count(unit, nil); got != want {
			t.Errorf("the vector kernel counts %v and the plain one %v", got.Big(), want.Big())
		}
		if want != (tile.Uint128{}) {
			return
		}
	}
	t.Error("narrow counts always claim to be exact")
}

// The block engine's counts are safe while a level has under 2^28 nodes. A level holds its
// budget, and one batch, which has at most 64 blocks more than the level before.
func TestLevelsAreTooSmallToOverflow32Bits(t *testing.T) {
	const fewestNodeBytes, batchBytes = 5, 64 * 64 * 8
	bytes := 0
	for height := 1; height <= tile.MaxLines; height++ {
		bytes += 8*usualBudget.levelSize(height) + batchBytes
	}
	if nodes := bytes / fewestNodeBytes; nodes >= 1<<28 {
		t.Errorf("a level may have %d nodes", nodes)
	}
}

func TestCrossSum32AtItsLimit(t *testing.T) {
	const lanes, largest = simd.Lanes32, 1<<27 - 1
	var weights simd.Weights
	for i := range weights {
		weights[i] = [simd.Lanes8]uint8(slices.Repeat([]uint8{8}, simd.Lanes8))
	}
	a := slices.Repeat([]uint32{largest}, lanes*lanes)
	if got, exact := crossSum32(a, a, &weights); !exact || got != tile.Product(largest, largest).Times(8*lanes*lanes) {
		t.Errorf("the largest counts give %v, %t", got.Big(), exact)
	}
	for place := range a {
		b := slices.Clone(a)
		b[place] = []uint32{largest + 1, simd.Full32}[place%2]
		_, exactFirst := crossSum32(b, a, &weights)
		if _, exactSecond := crossSum32(a, b, &weights); exactFirst || exactSecond {
			t.Fatalf("a count of %d went unnoticed in place %d", b[place], place)
		}
	}
}
