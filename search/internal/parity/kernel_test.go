package parity

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/simd"
)

func openBoard(n int, density float64, random *rand.Rand) []uint32 {
	open := make([]uint32, n)
	for row := range open {
		for col := range n {
			if density == 1 || random.Float64() < density {
				open[row] |= 1 << col
			}
		}
	}
	return open
}

// randomTile is a corner of one of a board's real tiles.
func randomTile(open []uint32, evenRows, oddRows int, random *rand.Rand) tile {
	split := NewSplit(open, random.IntN(2) == 1, 1)
	t := split.tile(random.Int64N(split.tiles))
	t.evenRows, t.oddRows = t.evenRows[:min(evenRows, len(t.evenRows))], t.oddRows[:min(oddRows, len(t.oddRows))]
	return t
}

// cramped makes a kernel search its levels in parts, and cut its tiles.
var cramped = budget{levelNodes: 1 << 16, blackBytes: 1 << 20}

// forEachKernel runs a test on every vector kernel in the table, and skips those that cannot run here.
func forEachKernel(t *testing.T, test func(*testing.T, Kernel)) {
	for _, k := range Kernels {
		if k.engines == nil {
			continue
		}
		t.Run(k.Name, func(t *testing.T) {
			if err := k.Unavailable(); err != nil {
				t.Skip(err)
			}
			test(t, k)
		})
	}
}

// startingWith makes a kernel that tries one engine on every tile that it takes.
func startingWith(k Kernel, first int, b budget) *vectorKernel {
	engines := k.engines()[first:]
	engines[0].suits = nil
	return newVectorKernel(engines, b)
}

// everyWay has a kernel for each engine of each vector kernel that runs here, so that an engine
// is also tried on tiles that would go to another. Each comes with both budgets.
func everyWay() map[string]kernel {
	ways := map[string]kernel{}
	for _, k := range Kernels {
		if k.engines == nil || k.Unavailable() != nil {
			continue
		}
		for first := range k.engines() {
			for _, b := range []budget{usualBudget, cramped} {
				ways[fmt.Sprintf("%s from engine %d with %+v", k.Name, first, b)] = startingWith(k, first, b)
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
		for want := (uint128{}); want == (uint128{}); {
			tile := randomTile(openBoard(c.n, c.density, random), c.evenRows, c.oddRows, random)
			want = new(plainKernel).count(tile, nil)
			for name, k := range ways {
				if got := k.count(tile, nil); got != want {
					t.Errorf("%+v: %s counts %v and the plain kernel %v", c, name, got.big(), want.big())
				}
			}
		}
	}
}

// With so many rows of one colour, a unit has more seeds than a level holds.
func TestKernelsAgreeWhenTheSeedsComeInParts(t *testing.T) {
	const n, size = 29, 10
	random := rand.New(rand.NewPCG(9, 10))
	split := NewSplit(openBoard(n, 1, random), false, 1)
	var lopsided tile
	var want uint128
	for want == (uint128{}) {
		if lopsided = split.tile(random.Int64N(split.tiles)); lopsided.evenCols.size() == size {
			lopsided.evenRows, lopsided.oddRows = lopsided.evenRows[:1], lopsided.oddRows[:1]
			want = new(plainKernel).count(lopsided, nil)
		}
	}
	for name, k := range everyWay() {
		if got := k.count(lopsided, nil); got != want {
			t.Errorf("%s counts %v and the plain kernel %v", name, got.big(), want.big())
		}
	}
}

// backtrack counts a unit's solutions one by one, on the whole board.
func backtrack(t tile) (solutions uint64) {
	b := t.board
	blackRows, blackCols := b.mask(even, t.evenRows[0])|b.mask(odd, t.oddRows[0]), b.mask(even, t.evenCols)
	var allowed []uint32
	var order []int
	for _, colour := range []uint32{1, 0} {
		for row := range b.n {
			if blackRows>>row&1 != colour {
				continue
			}
			var cols uint32
			for col := range b.n {
				isBlack := (row+col)%2 == 0
				if isBlack == (colour == 1) && (col%2 == 1 || blackCols>>col&1 == colour) {
					cols |= 1 << col
				}
			}
			order, allowed = append(order, row), append(allowed, cols&b.open[row])
		}
	}
	var place func(depth int, cols uint32, rising, falling uint64)
	place = func(depth int, cols uint32, rising, falling uint64) {
		if depth == b.n {
			solutions++
			return
		}
		down, up := order[depth], b.n-1-order[depth]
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
	ways["the plain kernel"] = new(plainKernel)
	for n := 24; n <= 32; n++ {
		density := math.Pow(23/float64(n), 2.2)
		if testing.Short() {
			density *= 0.96
		}
		for want := uint64(0); want == 0; {
			open := openBoard(n, density, random)
			unit := randomTile(open, 1, 1, random)
			unit.rule, unit.oddCols = asymmetric{}, unit.board.transposed().rowSets(odd)[unit.oddRows[0].size()]
			want = backtrack(unit)
			for name, k := range ways {
				if got := k.count(unit, nil); got != (uint128{low: want}) {
					t.Errorf("n=%d: %s counts %v, and backtracking %d", n, name, got.big(), want)
				}
			}
		}
	}
}

func TestATileThatOverflowsIsCountedWider(t *testing.T) {
	forEachKernel(t, func(t *testing.T, row Kernel) {
		for first, e := range row.engines() {
			if lanes, ok := e.engine.(*laneEngine); ok && lanes.steps.CountBytes <= 2 {
				testOverflow(t, startingWith(row, first, usualBudget), min(30, lanes.steps.NodeBits/2+1))
			}
		}
	})
}

// A large board has units with thousands of placements for one Co.
func testOverflow(t *testing.T, k *vectorKernel, n int) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 300 {
		unit := randomTile(openBoard(n, 1, nil), 1, 1, random)
		if _, exact := k.engines[0].count(k.workspace, unit); exact {
			continue
		}
		want := new(plainKernel).count(unit, nil)
		if got := k.count(unit, nil); got != want {
			t.Errorf("the vector kernel counts %v and the plain one %v", got.big(), want.big())
		}
		if want != (uint128{}) {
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
	for height := 1; height <= maxLines; height++ {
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
	if got, exact := crossSum32(a, a, &weights); !exact || got != product(largest, largest).times(8*lanes*lanes) {
		t.Errorf("the largest counts give %v, %t", got.big(), exact)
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

func TestSumsCarryPast64Bits(t *testing.T) {
	random, sum, want := rand.New(rand.NewPCG(9, 10)), uint128{}, new(big.Int)
	for range 1000 {
		x, y, weight := random.Uint64()>>4, random.Uint64()>>12, random.Uint64N(9)
		sum = sum.plus(product(x, y).times(weight))
		term := new(big.Int).SetUint64(x)
		want.Add(want, term.Mul(term, new(big.Int).SetUint64(y)).Mul(term, new(big.Int).SetUint64(weight)))
	}
	if sum.big().Cmp(want) != 0 {
		t.Errorf("sum = %v, want %v", sum.big(), want)
	}
}
