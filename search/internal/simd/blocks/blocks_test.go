package blocks_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

func needKernel(t *testing.T) *rand.Rand {
	t.Helper()
	if _, err := search.NewSolver(search.AVX512); err != nil {
		t.Skip(err)
	}
	return rand.New(rand.NewPCG(8, 92))
}

// grid is a square of cells, some of them closed.
type grid struct {
	side  int
	shape blocks.Shape
	rows  []*simd.Cells
}

func newGrid(side int, open func() uint16) grid {
	g := grid{side: side, shape: blocks.NewShape(2*side - 1)}
	for row := range side {
		g.rows = append(g.rows, new(simd.Straight(row, side-1-row, open()&uint16(1<<side-1))))
	}
	return g
}

// fits reports whether queens on the given rows and columns can join a node, and each other.
func (g grid) fits(node uint64, rows, cols [4]int) bool {
	for i, row := range rows {
		cell := uint64(1)<<(row+cols[i]) | 1<<(g.shape.FallingBit+g.side-1-row+cols[i])
		if g.rows[row].Open>>cols[i]&1 == 0 || node&cell != cell {
			return false
		}
		node &^= cell
	}
	return true
}

func (g grid) row(index int) *blocks.Row {
	row := new(blocks.Row)
	row.Set(g.shape, g.rows[index])
	return row
}

// check makes a list for each column with a queen in row 0, joins those of the first few
// columns with a queen in row 1, and counts the tails of that against trying each node.
func (g grid) check(t *testing.T, r *rand.Rand, tally *blocks.Tally, nodes []uint64) {
	t.Helper()
	var seeds, placed blocks.Level
	var first, second blocks.Filter
	var sources []blocks.Source
	for col := range g.side {
		sources = append(sources, blocks.NewSource(0, col))
	}
	seeds.Load(g.shape, nodes)
	placed.Reset(new([]uint64), g.side)
	for range first.Batches(g.shape, &seeds, sources, 1) {
		first.Extend(g.row(0), &placed)
	}

	joined, next := 1+r.IntN(4), r.Perm(g.side)
	sources = sources[:0]
	for col := range joined {
		sources = append(sources, blocks.NewSource(col, next[col]))
	}
	var endings blocks.Endings
	var colPairs, rowPairs [][2]int
	endings.Reset()
	for higher := range g.side {
		for lower := range higher {
			if lower == 0 && higher == g.side-1 || r.IntN(g.side) < 2 {
				endings.Add(lower, higher, len(colPairs))
				colPairs = append(colPairs, [2]int{lower, higher})
			}
		}
	}
	endings.EndList()
	straight := r.IntN(2) == 0 // the steps for any rows must count straight ones too
	bundles := make([]blocks.Bundle, 1)
	for lane := range 1 + r.IntN(blocks.Lanes) {
		rows := r.Perm(g.side)
		bundles[0].Set(g.shape, lane, [2]*simd.Cells{g.rows[rows[0]], g.rows[rows[1]]}, straight)
		rowPairs = append(rowPairs, [2]int(rows))
	}
	tally.Begin(&endings, len(colPairs), 1, straight)
	for range second.Batches(g.shape, &placed, sources, joined) {
		tally.Add(&second, g.row(1), bundles, 0)
	}

	got := tally.Drain(0)
	for lane, rows := range rowPairs {
		want := make([]uint32, blocks.Padded(len(colPairs)))
		for goal, cols := range colPairs {
			for _, node := range nodes {
				for way := range 2 * joined {
					if g.fits(node, [4]int{0, 1, rows[0], rows[1]}, [4]int{way / 2, next[way/2], cols[way%2], cols[1-way%2]}) {
						want[goal]++
					}
				}
			}
		}
		if !slices.Equal(got[lane], want) {
			t.Fatalf("%d nodes on %v, lane %d: got %v, want %v", len(nodes), g, lane, got[lane], want)
		}
	}
}

func TestFilterAndTallyMatchTryingEachNode(t *testing.T) {
	r, tally := needKernel(t), new(blocks.Tally)
	allFree := func() uint64 { return math.MaxUint64 }
	mostlyFree := func() uint64 { return r.Uint64() | r.Uint64() }
	for _, free := range []func() uint64{allFree, mostlyFree, r.Uint64} {
		// Every length up to several rounds of slices, then lists that outgrow a batch and a plan.
		lengths := []int{5000, 20_000, 150_000}
		for length := range 600 {
			lengths = append(lengths, length+1)
		}
		for i, length := range lengths {
			nodes := make([]uint64, length)
			for i := range nodes {
				nodes[i] = free()
			}
			newGrid(4+i%13, func() uint16 { return uint16(free() | mostlyFree()) }).check(t, r, tally, nodes)
		}
	}
}

func TestDotIsExactBeyond64Bits(t *testing.T) {
	r := needKernel(t)
	for round := range 100 {
		size := blocks.Padded(1 + r.IntN(12870))
		a, b, doubled, want := make([]uint32, size), make([]uint32, size), make([]uint32, size), new(big.Int)
		for i := range size {
			a[i], b[i], doubled[i] = math.MaxUint32, math.MaxInt32, 1
			if round > 0 { // the first round is the worst case
				a[i], b[i], doubled[i] = r.Uint32()>>(round%32), r.Uint32()>>1, r.Uint32N(2)
			}
			want.Add(want, new(big.Int).SetUint64(uint64(a[i])*uint64(b[i]<<doubled[i])))
		}
		high, low := blocks.Dot(a, b, doubled)
		got := new(big.Int).SetUint64(high)
		if got.Lsh(got, 64).Add(got, new(big.Int).SetUint64(low)); got.Cmp(want) != 0 {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestAddNoticesAnOverflow(t *testing.T) {
	sums := []uint32{1, math.MaxUint32 - 2, 3}
	if !blocks.Add(sums, []uint32{1, 2, 3}) || !slices.Equal(sums, []uint32{2, math.MaxUint32, 6}) {
		t.Errorf("the sums are %v", sums)
	}
	if blocks.Add(sums, []uint32{0, 1, 0}) {
		t.Error("an overflow went unnoticed")
	}
}
