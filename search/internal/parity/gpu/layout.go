package gpu

import (
	"unsafe"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// These are the constants and structures of _cuda/layout.cuh, which says what each field means.

const (
	warpsInBlock = 4
	warpLanes    = 32
	mostTailRows = 8
	mostRowSets  = mostTailRows * (mostTailRows - 1) / 2
	lineNodes    = 16
	addedLines   = 16
	nodeBytes    = 8
)

type span struct{ start, length uint32 }

type job struct {
	from, part, partBits uint32
	row                  Row
	eldest, siblings     uint32
	out, tail            uint32
	next, kept           uint32
	_                    [6]uint32
}

type tail struct {
	rowCount, rowSetCount uint32
	perRow, perRowSet     uint32
	rows                  [mostTailRows]Row
	rowSets               [mostRowSets][2]uint8
}

type ending struct {
	lower, higher, gap, _ uint8
	goal                  uint32
}

type lack struct {
	columns              uint64
	firstEnding, endings uint32
}

type step struct {
	arena, jobs, sets, places           driver.Address
	lists, lacking                      uint32
	lacks, endings, tails, table, added driver.Address
}

type entries struct{ first, stride uint32 }

type sums struct {
	Count
	entries [2]uint64
}

type product struct {
	tables, entries                [2]driver.Address
	unitWeights, goalWeights, sums driver.Address
	rowSets                        [2]uint32
	goals, _                       uint32
}

func bytesOf[T any](values ...T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}
