package simd

import (
	"math/bits"
	"unsafe"
)

// Counter is the type of a table's counts. The smaller it is, the more lanes an
// entry has.
type Counter interface {
	uint8 | uint16 | uint32 | uint64
}

// An 8 or 16-bit count sticks at its highest value, and a 32-bit one never falls back
// below Full32, so none overflows unseen.
const (
	Lanes8  = 64
	Lanes16 = 32
	Lanes32 = 8
	Lanes64 = 4

	Full32 = 1 << 31
)

// Lanes is the number of counts in each entry of a table.
func Lanes[C Counter]() int {
	switch unsafe.Sizeof(C(0)) {
	case 1:
		return Lanes8
	case 2:
		return Lanes16
	case 4:
		return Lanes32
	}
	return Lanes64
}

// Table is lines of entries, each entry with a count for every lane.
type Table struct {
	counts     unsafe.Pointer
	entryBytes int
	lineBytes  int
}

// NewTable views counts as a table whose lines are so many counts long.
func NewTable[C Counter](counts []C, lineCounts int) Table {
	size := int(unsafe.Sizeof(C(0)))
	return Table{unsafe.Pointer(&counts[0]), Lanes[C]() * size, lineCounts * size}
}

// From is the table without the first entries of each line.
func (t Table) From(entry int) Table {
	t.counts = unsafe.Add(t.counts, entry*t.entryBytes)
	return t
}

// Tag is the highest bits of a node in the given lane.
func (s *Steps) Tag(lane int) uint64 { return uint64(s.firstSlot(lane)) << (64 - s.tagBits()) }

func (s *Steps) tagBits() int { return bits.TrailingZeros(uint(s.Lanes)) }

// Prefetch asks for counts to be brought into cache. There must be some.
func Prefetch[C Counter](counts []C) {
	prefetch((*byte)(unsafe.Pointer(&counts[0])), len(counts)*int(unsafe.Sizeof(C(0))))
}
