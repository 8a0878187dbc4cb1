package blocks

import (
	"math/bits"
	"slices"
)

// A slice is 32 nodes turned on their side: a word for each diagonal, with a bit for each
// node. It has 32 words for each family.
const (
	sliceBytes   = 4 * vectorBytes
	slicesAtOnce = 8
)

// MostNodes bounds the level that a Tally's filter reads.
const MostNodes = 1 << 26

// Tally counts the ways to add two queens to the nodes that a Filter makes, in a table for
// each bundle. Its zero value is ready to use.
//
// A node of the filtered level has at most 6 ways to given rows and columns, or 48 if two
// columns of each row count as one. So while that level has under MostNodes nodes, a count
// stays below 2^29, or below 2^32.
type Tally struct {
	endings *Endings
	width   int // goals, padded
	tally   func(table *uint32, cells *byte, bundle *Bundle, slices *uint64, lists []list, finishes *finish, pairs *pair)
	tables  []uint32 // [table][goal][lane]; zero once drained
	byLane  []uint32
	slices  Level
	memory  []uint64
	cells   []byte // [column][slice]: the nodes that have each lane's cells free
}

// Padded rounds a number of goals up to whole vectors.
func Padded(goals int) int { return (goals + 15) &^ 15 }

// Use gives the tables a place, which must be zero. They move to the heap if they outgrow it.
func (t *Tally) Use(memory []uint32) { t.tables = memory }

// Begin readies so many empty tables. Each must be drained before the next Begin.
func (t *Tally) Begin(endings *Endings, goals, tables int, straight bool) {
	t.endings, t.width, t.tally = endings, Padded(goals), tally
	if !straight {
		t.tally = tallyAny
	}
	t.tables, t.byLane = atLeast(t.tables, tables*t.width*Lanes), atLeast(t.byLane, t.width*Lanes)
	t.cells, t.slices.memory = atLeast(t.cells, maxColumns*slicesAtOnce*vectorBytes), &t.memory
}

// Add puts a queen in the given row for the filter's batch, and counts what follows for
// each bundle in turn, from the given table on.
func (t *Tally) Add(f *Filter, row *Row, bundles []Bundle, table int) {
	lists := len(f.batchEnds)
	t.slices.end, t.slices.lists = 0, slices.Grow(t.slices.lists[:0], lists)[:lists]
	f.apply(packers[f.shape.bytes].slices, 2*sliceBytes, row, &t.slices, t.slices.lists)
	for i := range bundles {
		t.tally(&t.table(table + i)[0], &t.cells[0], &bundles[i], t.slices.start(), t.slices.lists,
			&t.endings.finishes[f.firstList], &t.endings.pairs[0])
	}
}

func (t *Tally) table(index int) []uint32 {
	size := t.width * Lanes
	return t.tables[index*size:][:size]
}

// Drain empties a table, and returns each lane's counts by goal. They last until the next call.
func (t *Tally) Drain(table int) (byLane [Lanes][]uint32) {
	drain(&t.byLane[0], &t.table(table)[0], t.width)
	for lane := range byLane {
		byLane[lane] = t.byLane[lane*t.width:][:t.width]
	}
	return byLane
}

// Add adds counts to sums, and reports whether none overflowed.
func Add(sums, counts []uint32) (exact bool) {
	var carries uint32
	for i, count := range counts {
		sum, carry := bits.Add32(sums[i], count, 0)
		sums[i], carries = sum, carries|carry
	}
	return carries == 0
}

// Dot is the sum of a[i] * (b[i] << doubled[i]) as a 128-bit number. b must be padded,
// and stay below 2^32 when doubled.
func Dot(a, b, doubled []uint32) (high, low uint64) {
	var wrapped, upper [8]uint64
	dot(&wrapped, &upper, &a[:len(b)][0], &doubled[:len(b)][0], b)
	var uppers uint64
	for i := range wrapped {
		low, uppers = low+wrapped[i], uppers+upper[i]
	}
	// The lower halves of the products sum to less than 2^64, so they carry at most once.
	_, carry := bits.Sub64(low, uppers<<32, 0)
	return uppers>>32 + carry, low
}
