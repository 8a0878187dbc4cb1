package gpu

import (
	"unsafe"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// These are the constants and structures of _cuda/layout.cuh, which says what each field means.

const (
	warpsInBlock = 4
	warpLanes    = 32
	mostColumns  = 16
	mostTailRows = 8
	mostRowSets  = mostTailRows * (mostTailRows - 1) / 2
	lineNodes    = 16
	addedLines   = 16
	nodeBytes    = 8
	benchBytes   = 1424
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
	lower, higher uint8
	goal          uint16
}

type lack struct {
	firstEnding          uint32
	endings, columnCount uint16
	columns              [mostColumns]uint8
}

type step struct {
	arena, jobs, sets, places           driver.Address
	lists, sliceRoom                    uint32
	lacks, endings, tails, table, added driver.Address
}

type entries struct {
	rowSetsBefore uint32
	place, stride uint16
}

type product struct {
	tables, entries       [2]driver.Address
	rows, columns, limbs  driver.Address
	goals                 [2]uint32
	rowCount, columnCount uint32
}

type tally struct {
	table, sum driver.Address
	quads, _   uint32
}

func bytesOf[T any](values ...T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}
