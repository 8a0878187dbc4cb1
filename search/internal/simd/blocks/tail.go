package blocks

import "github.com/nqueens/nqueens/search/internal/simd"

// Lanes is how many pairs of rows are counted side by side.
const Lanes = 8

// Bundle is the last two rows of each lane.
type Bundle struct {
	// diagonals has, for a column and a family, the word of a slice for each of those cells.
	diagonals [maxColumns][2][Lanes][2]uint32
	open      [vectorBytes / 2]uint16 // by column, with a bit for each cell
	// narrowing is for straight rows, by 15 less the gap between two columns. It picks each
	// lane's sum or, where the rows have the same gap, a zero.
	narrowing [straightColumns][2 * Lanes]uint32
	// peaceful is for other rows, by lower and higher column. It has a bit for each row whose
	// cell in the lower column does not attack the other row's in the higher.
	peaceful [maxColumns][vectorBytes / 2]uint16
}

// Set gives a lane its rows, which are straight or not.
func (b *Bundle) Set(shape Shape, lane int, rows [2]*simd.Cells, straight bool) {
	falling := shape.FallingBit - 8*(shape.bytes-4)
	for i, row := range rows {
		for col := range maxColumns {
			b.diagonals[col][0][lane][i], b.diagonals[col][1][lane][i] = uint32(row.Rising[col]), uint32(falling)+uint32(row.Falling[col])
			b.open[col] |= uint16(row.Open>>col&1) << (2*lane + i)
			for higher := col + 1; !straight && higher < maxColumns; higher++ {
				if row.Peaceful(col, rows[1-i], higher) {
					b.peaceful[col][higher] |= 1 << (2*lane + i)
				}
			}
		}
	}
	if straight {
		for i := range b.narrowing {
			b.narrowing[i][lane] = uint32(2 * lane)
		}
		gap := 1
		for rows[0].Rising[0] != rows[1].Rising[gap] && rows[1].Rising[0] != rows[0].Rising[gap] {
			gap++
		}
		b.narrowing[straightColumns-1-gap][lane]++
	}
}

// Endings holds, for each list of a leaf, the pairs of columns that complete it.
type Endings struct {
	finishes []finish // one more than the lists
	// A pair is its lower column and its goal. The pairs of one higher column follow a
	// header with that column and their size in bytes.
	pairs          []pair
	header, higher int
}

type finish struct{ start, columns uint32 }

// pair has its goal in halves, so that it needs no padding.
type pair struct{ column, goal, goalHigh uint16 }

const pairBytes = 6

// Reset starts again with the first list.
func (e *Endings) Reset() {
	e.finishes, e.pairs, e.higher = append(e.finishes[:0], finish{}), e.pairs[:0], 0
}

// Add gives the list two columns, which count towards a goal. Every list needs some.
func (e *Endings) Add(lower, higher, goal int) {
	e.finishes[len(e.finishes)-1].columns |= 1<<lower | 1<<higher
	if higher != e.higher {
		e.header, e.higher, e.pairs = len(e.pairs), higher, append(e.pairs, pair{column: uint16(higher * vectorBytes)})
	}
	e.pairs[e.header].goal += pairBytes
	e.pairs = append(e.pairs, pair{uint16(lower * vectorBytes), uint16(goal * 4), uint16(goal * 4 >> 16)})
}

// EndList goes on to the next list.
func (e *Endings) EndList() {
	e.finishes, e.higher = append(e.finishes, finish{start: uint32(len(e.pairs) * pairBytes)}), 0
}
