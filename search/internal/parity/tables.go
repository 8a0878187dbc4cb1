package parity

import (
	"unsafe"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// tables hold placement counts, as [Co][row set][lane]. Black has a table for each
// group of Re, with a lane for each; white is made a group of Ro at a time.
type tables struct{ black, white []uint64 }

// asCounts views a buffer as so many counts, without keeping its contents.
func asCounts[C simd.Counter](buffer *[]uint64, size int) []C {
	*buffer = resized(*buffer, (size*int(unsafe.Sizeof(C(0)))+7)/8)
	return unsafe.Slice((*C)(unsafe.Pointer(&(*buffer)[0])), size)
}

func resized[T uint64 | int32](buffer []T, size int) []T {
	if cap(buffer) < size {
		return make([]T, size)
	}
	return buffer[:size]
}

// lineEntries pads a line of a table, so that one row set's entries fall in every cache set.
func lineEntries(rowSets []set) int { return len(rowSets) + 2 }

// countWith tabulates both colours in counts of one width, and multiplies the tables.
// The total is not exact if that width may be too small.
func countWith[C simd.Counter](k *vectorKernel, t tile, crossSum crossSum[C]) (total uint128, exact bool) {
	lanes := simd.Lanes[C]()
	blackLine, whiteLine := lineEntries(t.oddRows)*lanes, lineEntries(t.evenRows)*lanes
	spare := lanes * lanes // a block is read whole, even at the edge of a tile
	blackTable, whiteTable := len(t.oddCols)*blackLine+spare, len(t.oddCols)*whiteLine+spare
	blackTables := (len(t.evenRows) + lanes - 1) / lanes * blackTable
	if blackTables*int(unsafe.Sizeof(C(0))) > k.sweep.budget.blackBytes && len(t.evenRows)*len(t.oddRows) > 1 {
		for _, half := range t.halves() {
			sum, exact := countWith(k, half, crossSum)
			if !exact {
				return total, false
			}
			total = total.plus(sum)
		}
		return total, true
	}

	t = k.prepare(t)
	blacks, whites := asCounts[C](&k.tables.black, blackTables), asCounts[C](&k.tables.white, whiteTable)
	clear(blacks)
	for re := range k.sweep.groups(len(t.evenRows), lanes) {
		k.sweep.run(&k.colours[black], re, simd.NewTable(blacks[re/lanes*blackTable:], lineEntries(t.oddRows)))
	}
	for ro := range k.sweep.groups(len(t.oddRows), lanes) {
		clear(whites)
		k.sweep.run(&k.colours[white], ro, simd.NewTable(whites, lineEntries(t.evenRows)))
		for re := 0; re < len(t.evenRows); re += lanes {
			b := block[C]{t, blacks[re/lanes*blackTable+ro*lanes:], whites[re*lanes:], blackLine, whiteLine}
			b.evenRows, b.oddRows = t.evenRows[re:min(re+lanes, len(t.evenRows))], t.oddRows[ro:min(ro+lanes, len(t.oddRows))]
			sum, exact := b.multiply(crossSum)
			if !exact {
				return total, false
			}
			total = total.plus(sum)
		}
	}
	return total, true
}

// halves cuts a tile across its longer side. Black shares its search along Ro and
// white along Re, so a square is cut where the cheaper colour loses by it.
func (t tile) halves() [2]tile {
	first, second := t, t
	if re, ro := len(t.evenRows), len(t.oddRows); re > ro || re == ro && t.tilt() > 0 {
		first.evenRows, second.evenRows = t.evenRows[:re/2], t.evenRows[re/2:]
	} else {
		first.oddRows, second.oddRows = t.oddRows[:ro/2], t.oddRows[ro/2:]
	}
	return [2]tile{first, second}
}
