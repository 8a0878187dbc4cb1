package tile

import (
	"fmt"
	"iter"
)

// WidestTile is the side of a tile, in row sets, unless more chunks are wanted than
// that gives. Wider tiles share more work, but take longer. It is part of the plan version.
func WidestTile(n int) int {
	if n <= 28 {
		return 128
	}
	return 64
}

// Split cuts a count into chunks. Chunk c holds the tiles whose number is c modulo the
// number of chunks, so every chunk is a like mixture.
type Split struct {
	Board *Board
	tiling
	side          int
	tiles, chunks int64
	states        uint64 // before symmetry leaves any out
}

// A tiling numbers a count's tiles.
type tiling interface {
	cut(side int) (tiles int64)
	tile(number int64) Tile
	// weight is that of all the tiles' states. It means nothing once it is stopped.
	weight(stop Stopper) uint64
}

// NewSplit cuts a board's count into at most the wanted number of chunks. open[r]
// is the set of columns where row r may hold a queen. A second pass reaches the
// same total from different units.
func NewSplit(open []uint32, secondPass bool, wanted int64) *Split {
	b, rule := arrange(newBoard(open), secondPass)
	strips := &strips{board: b, rule: rule}
	s := &Split{Board: b, tiling: strips}
	for size, all := range b.choicesBySize() {
		strips.bySize[size], s.states = rule.candidates(all), s.states+all.states()
	}
	s.cutInto(wanted, WidestTile(b.N))
	return s
}

// States is the number of a board's states, without those that leave a line no open cell of its colour.
func States(open []uint32) (states uint64) {
	for _, all := range newBoard(open).choicesBySize() {
		states += all.states()
	}
	return states
}

// choicesBySize goes by the size of Ce.
func (b *Board) choicesBySize() (bySize [MaxLines + 1]choices) {
	rows, cols := b, b.transposed()
	evenRows, oddRows, evenCols, oddCols := rows.rowSets(Even), rows.rowSets(Odd), cols.rowSets(Even), cols.rowSets(Odd)
	extra := b.N % 2 // an odd board has one more even line than odd
	for size := extra; size <= MaxLines; size++ {
		bySize[size] = choices{evenCols[size], evenRows[size], oddRows[size-extra], oddCols[size-extra]}
	}
	return bySize
}

// cutInto halves the side until there are as many tiles as wanted.
func (s *Split) cutInto(wanted int64, widest int) {
	for s.side, s.tiles = widest, s.cut(widest); s.tiles < wanted && s.side > 1; s.tiles = s.cut(s.side) {
		s.side /= 2
	}
	s.chunks = max(1, min(wanted, s.tiles))
}

// Empty reports whether the board's closed cells leave no state at all.
func (s *Split) Empty() bool { return s.tiles == 0 }

// TilesOf yields a chunk's tiles.
func (s *Split) TilesOf(chunk int64) iter.Seq[Tile] {
	return func(yield func(Tile) bool) {
		for number := chunk; number < s.tiles; number += s.chunks {
			if !yield(s.tile(number)) {
				return
			}
		}
	}
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Describe names a chunk's tiles.
func (s *Split) Describe(chunk int64) string {
	text := fmt.Sprintf("tiles %d modulo %d of the %d with side %d", chunk, s.chunks, s.tiles, s.side)
	if s.Board.Folded {
		text += " on the folded board"
	}
	return text
}
