package simd

// Rows that are not straight are counted one unit at a time, from lists of products. A
// product is two cells, and counts the nodes that have both free.

const (
	// A chunk adds at most 4 to a byte-wide sum for each of an entry's products, of which there are 8 at most.
	productChunks   = 7
	cellBytes       = productChunks * vectorBytes
	productUnit     = 8 // bytes; with it, a cell's offset fits in 16 bits
	neverFreeOffset = MaxColumns * MaxColumns * cellBytes
)

// ProductBundle is how many entries are counted together.
const ProductBundle = 4

// Product is two cells, as offsets among those of a ProductTally.
type Product struct{ first, second uint16 }

// NoProduct counts nothing.
var NoProduct = Product{neverFreeOffset / productUnit, neverFreeOffset / productUnit}

// NewProduct takes the row and column of two cells.
func NewProduct(firstRow, firstCol, secondRow, secondCol int) Product {
	return Product{cellOffset(firstRow, firstCol), cellOffset(secondRow, secondCol)}
}

func cellOffset(row, col int) uint16 { return uint16((row*MaxColumns + col) * cellBytes / productUnit) }

// PickedRow says where a row's cells come from, among the diagonals' vectors, and where they go.
type PickedRow struct {
	diagonals [MaxColumns][2]uint16
	cells     uint32
}

// NewPickedRow takes the row's number in products.
func NewPickedRow(row int, cells *Cells, fallingBit int) PickedRow {
	picked := PickedRow{cells: uint32(cellOffset(row, 0)) * productUnit}
	for col := range picked.diagonals {
		picked.diagonals[col] = [2]uint16{uint16(cells.Rising[col]) * vectorBytes, (uint16(fallingBit) + uint16(cells.Falling[col])) * vectorBytes}
	}
	return picked
}

// Ending is a pair of columns that completes a list, and the line of the table that counts it.
type Ending struct {
	pair          uint16
	lower, higher uint8
	line          uint32
}

// NewEnding takes the columns in rising order.
func NewEnding(lower, higher, line int) Ending {
	return Ending{uint16(pairNumber(lower, higher)), uint8(lower), uint8(higher), uint32(line)}
}

func pairNumber(lower, higher int) int { return higher*(higher-1)/2 + lower }

// ProductTail is the rows that are left to fill, and where to count them.
type ProductTail struct {
	Steps     *Steps
	Diagonals int // of a node
	Rows      []PickedRow
	// Entries is how many a line of the table has, a multiple of ProductBundle. PerEntry is how
	// many products each adds up: 8 or, if the steps have no bundles, 2.
	Entries, PerEntry int
	Products          []Product // [pair of columns][entry][product]
	Table             []uint32  // [line][entry]; the caller must see that none overflows
}

// ProductTally counts a list's products. It holds only working memory, and its zero value
// is ready to use.
type ProductTally struct{ *productScratch }

type productScratch struct {
	slots   [256]uint64 // zero between calls
	work    [2 * 64 * vectorBytes]byte
	cells   [neverFreeOffset + cellBytes]byte // [row][column][chunk]: the slots where a cell is free
	columns [MaxColumns * columnBytes]byte    // [column][slice][bundle][side], for a BundleTail
	_       [1 << 15]byte                     // so large a value is aligned to a page
}

func (t *ProductTally) allocate() {
	if t.productScratch == nil {
		t.productScratch = new(productScratch)
	}
}

// Add counts the nodes for each ending. cols has the columns of all the endings' products.
func (t *ProductTally) Add(tail *ProductTail, nodes []uint64, cols uint32, endings []Ending) {
	t.allocate()
	s := tail.Steps
	if s.HasBundles() && tail.PerEntry != 8 {
		panic("these steps count entries of 2 products only in bundles")
	}
	for len(nodes) > 0 {
		chunks := 0
		for ; chunks < productChunks && len(nodes) > 0; chunks++ {
			slots := copy(t.slots[:s.chunkSlots], nodes)
			nodes = nodes[slots:]
			s.turn(&t.work[0], &t.slots[0], (tail.Diagonals+7)/8, slots)
			s.pickCells(&t.cells[chunks*vectorBytes], &t.work[0], tail.Rows, cols, s.slotBits)
		}
		s.countProducts(&tail.Table[0], &tail.Products[0], &t.cells[0], chunks, tail.Entries, tail.PerEntry, endings)
	}
}
