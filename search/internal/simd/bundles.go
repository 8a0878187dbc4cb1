package simd

import "slices"

// An even folded board has short lists, for which most of a ProductTally's time would go into
// finding cells and adding up vectors. Here a bundle's entries lie side by side in each vector
// instead, and a vector holds a slice of the list.

const (
	sliceNodes    = 32
	slicesInChunk = 4
	// A slice adds at most 8 to a byte-wide sum, and these fit in the first-level cache.
	mostSlices    = 16
	bundlesAtOnce = 2
	spreadBytes   = 2 * vectorBytes // a bundle's two sides, for one column and slice
	sliceBytes    = bundlesAtOnce * spreadBytes
	columnBytes   = mostSlices*sliceBytes + spreadBytes // the extra keeps columns in different cache sets
	columnPairs   = MaxColumns * (MaxColumns - 1) / 2
)

// EndingsAhead is how many endings past those of a list a BundleTail reads, to fetch their lines
// early. A list's endings must have that much spare capacity.
const EndingsAhead = 48

// Bundle is some neighbouring entries of a line. Each is two rows, its sides, and counts the ways to
// put their queens on an ending's two columns. The entries of the zero value count nothing.
type Bundle struct {
	// peaceful has ones if the queens do not attack, by [pair of columns][side on the lower one][entry].
	peaceful [columnPairs][2][ProductBundle][4]byte
	rows     [2][ProductBundle]uint32 // offsets among the cells
}

// Set makes an entry of two rows, given by their numbers in NewPickedRow.
func (b *Bundle) Set(entry int, sides [2]int, rows []Cells) {
	for side, row := range sides {
		b.rows[side][entry] = uint32(cellOffset(row, 0)) * productUnit
		for higher := range MaxColumns {
			for lower := range higher {
				if rows[row].Peaceful(lower, &rows[sides[1-side]], higher) {
					b.peaceful[pairNumber(lower, higher)][side][entry] = [4]byte{1, 1, 1, 1}
				}
			}
		}
	}
}

// BundleTail is a ProductTail for rows that have one cell in each column.
type BundleTail struct {
	Steps     *Steps // which must be HasBundles
	Diagonals int    // of a node
	Rows      []PickedRow
	Bundles   []Bundle
	Table     []uint32 // [line][bundle][entry]; the caller must see that none overflows
}

// HasBundles reports whether the steps can count a BundleTail.
func (s *Steps) HasBundles() bool { return s.countBundles != nil }

// AddBundles is Add for a BundleTail. It writes over the spare capacity of nodes.
func (t *ProductTally) AddBundles(tail *BundleTail, nodes []uint64, cols uint32, endings []Ending) {
	const chunkNodes = slicesInChunk * sliceNodes
	t.allocate()
	_ = endings[:len(endings)+EndingsAhead]
	s, count := tail.Steps, len(nodes)
	nodes = slices.Grow(nodes, chunkNodes)[:(count+sliceNodes-1)/sliceNodes*sliceNodes] // a chunk is read whole
	clear(nodes[count:])
	for part := range slices.Chunk(nodes, mostSlices*sliceNodes) {
		chunks := (len(part) + chunkNodes - 1) / chunkNodes
		for chunk := range chunks {
			s.turnSlices(&t.work[0], &part[chunk*chunkNodes], (tail.Diagonals+7)/8)
			s.pickCells(&t.cells[chunk*vectorBytes], &t.work[0], tail.Rows, cols, s.slotBits)
		}
		for first := 0; first < len(tail.Bundles); first += bundlesAtOnce {
			bundles := tail.Bundles[first:min(first+bundlesAtOnce, len(tail.Bundles))]
			for i := range bundles {
				for chunk := range chunks {
					s.spreadCells(&t.columns[chunk*slicesInChunk*sliceBytes+i*spreadBytes], &t.cells[chunk*vectorBytes], &bundles[i].rows, cols)
				}
			}
			s.countBundles(&tail.Table[first*ProductBundle], &t.columns[0], bundles, len(part)/sliceNodes, len(tail.Bundles)*ProductBundle, endings)
		}
	}
}
