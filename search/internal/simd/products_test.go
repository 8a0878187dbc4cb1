package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const productDiagonals, productRows, productColumns = 20, 3, 5

// randomProducts gives each product with its cells' diagonals, which are 0 for NoProduct.
func randomProducts(random *rand.Rand, count int) (rows []PickedRow, products []Product, needs []uint64) {
	var cells [productRows]Cells
	for row := range cells {
		cells[row].Open = 1<<productColumns - 1
		for col := range productColumns {
			cells[row].Rising[col], cells[row].Falling[col] = uint8(random.IntN(productDiagonals)), uint8(random.IntN(productDiagonals))
		}
		rows = append(rows, NewPickedRow(row, &cells[row], productDiagonals))
	}
	for range count {
		row, col, otherRow, otherCol := random.IntN(productRows), random.IntN(productColumns), random.IntN(productRows), random.IntN(productColumns)
		product, need := NewProduct(row, col, otherRow, otherCol), cells[row].Diagonals(col, productDiagonals)|cells[otherRow].Diagonals(otherCol, productDiagonals)
		if random.IntN(8) == 0 {
			product, need = NoProduct, 0
		}
		products, needs = append(products, product), append(needs, need)
	}
	return rows, products, needs
}

// Lists of every number of chunks are tried, and wholly free nodes make the narrow sums as large as they get.
func TestProductsCountTheNodesWithBothCellsFree(t *testing.T) {
	forEachSteps[uint32](t, func(t *testing.T, s *Steps) {
		const pairs, lines, before = 3, 4, 1 << 20
		random, endings := seeded(), []Ending{NewEnding(1, 2, 0), NewEnding(0, 1, 3), NewEnding(0, 2, 0)}
		var tally ProductTally
		sizes := []int{8, 2}
		if s.HasBundles() {
			sizes = sizes[:1]
		}
		for chunks := range productChunks + 2 {
			for _, perEntry := range sizes {
				for _, draw := range []density{allFree, mostlyFree} {
					nodes, entries := make([]uint64, (chunks+1)*s.chunkSlots-random.IntN(2)*random.IntN(s.chunkSlots)), ProductBundle*(1+random.IntN(3))
					for i := range nodes {
						nodes[i] = draw(random) & (1<<(2*productDiagonals) - 1)
					}
					rows, products, needs := randomProducts(random, pairs*entries*perEntry)
					want := slices.Repeat([]uint32{before}, lines*entries)
					got := slices.Clone(want)
					for _, e := range endings {
						for i, need := range needs[int(e.pair)*entries*perEntry:][:entries*perEntry] {
							want[int(e.line)*entries+i/perEntry] += nodesWith(nodes, need)
						}
					}
					tail := ProductTail{Steps: s, Diagonals: 2 * productDiagonals, Rows: rows, Entries: entries, PerEntry: perEntry, Products: products, Table: got}
					if tally.Add(&tail, nodes, 1<<productColumns-1, endings); !slices.Equal(got, want) {
						t.Fatalf("%d nodes, %d products an entry: counts %v, want %v", len(nodes), perEntry, got, want)
					}
				}
			}
		}
	})
}

func nodesWith(nodes []uint64, need uint64) (count uint32) {
	for _, node := range nodes {
		if need != 0 && node&need == need {
			count++
		}
	}
	return count
}
