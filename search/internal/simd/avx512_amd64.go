//go:build !purego

package simd

import "unsafe"

func init() {
	AVX512 = []*Steps{
		{Lanes: Lanes8, CountBytes: 1, deal: inBatches(dealWide), count: countWide8},
		{Lanes: Lanes16, CountBytes: 2, deal: inBatches(dealMany), count: countWide16},
	}
	for _, s := range AVX512 {
		s.NodeBits, s.chunkSlots, s.chunkBytes, s.slotBits = 56, 512, wideChunkBytes, 0xFFFFFFFF
		s.firstSlot = func(lane int) int { return slotOfByte(lane * s.CountBytes) }
		s.gather, s.turn, s.freeCells = gatherWide, turnWide, freeCellsWide
	}
}

// slotOfByte undoes the order in which turnWide leaves 64 slots. Slots that are 32 apart
// end up as neighbours, so with 32 lanes each has a 16-bit word.
func slotOfByte(i int) int { return i%2*32 + i/2%2*16 + i/8%2*8 + i/16*2 + i/4%2 }

// These do what their namesakes in declared.go do, for vectors of 64 bytes.

//go:noescape
func gatherWide(out, nodes *uint64, sources []Source) int

//go:noescape
func dealWide(slots *uint64, nodes []uint64) (depth int)

//go:noescape
func turnWide(work *byte, chunk *uint64, bytes, slots int)

//go:noescape
func freeCellsWide(cells, diagonals *byte, rows []Row, cols uint64)

//go:noescape
func countWide8(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func countWide16(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func crossSumWide(a, b *Square8, weights *Weights) (sum uint64, full bool)
