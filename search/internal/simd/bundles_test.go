package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The widest folded board has this many diagonals in each family.
const bundleDiagonals = 24

func randomBundleRows(random *rand.Rand) (rows []Cells, picked []PickedRow) {
	rows = make([]Cells, MaxColumns)
	for row := range rows {
		rows[row].Open = (1<<MaxColumns - 1) &^ (1 << random.IntN(MaxColumns))
		for col := range MaxColumns {
			rows[row].Rising[col], rows[row].Falling[col] = uint8(random.IntN(bundleDiagonals)), uint8(random.IntN(bundleDiagonals))
		}
		picked = append(picked, NewPickedRow(row, &rows[row], bundleDiagonals))
	}
	return rows, picked
}

// Lists of every number of slices are tried, with free nodes after their ends, and
// wholly free nodes make the narrow sums as large as they get.
func TestBundlesCountTheNodesWithBothCellsFree(t *testing.T) {
	forEachSteps[uint32](t, func(t *testing.T, s *Steps) {
		if !s.HasBundles() {
			t.Skip("these steps have no bundles")
		}
		const lines, before = 4, 1 << 20
		random := seeded()
		endings := slices.Grow([]Ending{NewEnding(0, 1, 3), NewEnding(5, 23, 0), NewEnding(22, 23, 2), NewEnding(1, 9, 0)}, EndingsAhead)
		var tally ProductTally
		for wholeSlices := range 2*mostSlices + 2 {
			for _, rowPairs := range []int{1, 4, 7, 8, 11, 16} {
				rows, picked := randomBundleRows(random)
				draw := []density{allFree, mostlyFree}[random.IntN(2)]
				nodes := make([]uint64, (wholeSlices+1+2*slicesInChunk)*sliceNodes)
				for i := range nodes {
					nodes[i] = draw(random) & (1<<(2*bundleDiagonals) - 1)
				}
				nodes = nodes[:wholeSlices*sliceNodes+1+random.IntN(sliceNodes)]
				bundles := make([]Bundle, (rowPairs+ProductBundle-1)/ProductBundle)
				want := slices.Repeat([]uint32{before}, lines*len(bundles)*ProductBundle)
				tail := BundleTail{Steps: s, Diagonals: 2 * bundleDiagonals, Rows: picked, Bundles: bundles, Table: slices.Clone(want)}
				for entry := range rowPairs {
					sides := [2]int(random.Perm(len(rows)))
					bundles[entry/ProductBundle].Set(entry%ProductBundle, sides, rows)
					for _, e := range endings {
						want[int(e.line)*len(bundles)*ProductBundle+entry] += completions(nodes, &rows[sides[0]], &rows[sides[1]], e)
					}
				}
				if tally.AddBundles(&tail, nodes, 1<<MaxColumns-1, endings); !slices.Equal(tail.Table, want) {
					t.Fatalf("%d nodes, %d pairs of rows: counts %v, want %v", len(nodes), rowPairs, tail.Table, want)
				}
			}
		}
	})
}

func completions(nodes []uint64, first, second *Cells, e Ending) (count uint32) {
	for _, cols := range [][2]int{{int(e.lower), int(e.higher)}, {int(e.higher), int(e.lower)}} {
		one, other := first.Diagonals(cols[0], bundleDiagonals), second.Diagonals(cols[1], bundleDiagonals)
		if one != 0 && other != 0 && one&other == 0 {
			count += nodesWith(nodes, one|other)
		}
	}
	return count
}
