package parity

import (
	"fmt"
	"sort"
)

// widestTile is the side of a tile, in row sets, unless more chunks are wanted than
// that gives. Wider tiles share more work, but take longer. It is part of the plan version.
func widestTile(n int) int {
	if n <= 28 {
		return 128
	}
	return 64
}

// tile is the work that a kernel is given at once: the units (Ce, Re, Ro) of one
// Ce, a block of Re and a block of Ro, each summed over the sets Co.
type tile struct {
	board                      *board
	rule                       symmetry
	evenCols                   set
	evenRows, oddRows, oddCols []set
}

// Split cuts a count into chunks. Chunk c holds the tiles whose number is c modulo the
// number of chunks, so every chunk is a like mixture.
type Split struct {
	strips
	tiles, chunks int64
}

// strips numbers tiles by the size of Ce, then by Ce, then by block of Re and block of Ro.
type strips struct {
	board  *board
	rule   symmetry
	bySize [maxLines + 1]choices
	side   int
	list   []strip
}

// strip is the tiles of one Ce.
type strip struct {
	evenCols  set
	firstTile int64
}

// NewSplit cuts a board's count into at most the wanted number of chunks. open[r]
// is the set of columns where row r may hold a queen. A second pass reaches the
// same total from different units.
func NewSplit(open []uint32, secondPass bool, wanted int64) *Split {
	s := &Split{}
	s.board, s.rule = arrange(newBoard(open), secondPass)
	rows, cols := s.board, s.board.transposed()
	evenRows, oddRows, evenCols, oddCols := rows.rowSets(even), rows.rowSets(odd), cols.rowSets(even), cols.rowSets(odd)
	extra := s.board.n % 2 // an odd board has one more even line than odd
	for size := extra; size <= maxLines; size++ {
		s.bySize[size] = s.rule.candidates(choices{evenCols[size], evenRows[size], oddRows[size-extra], oddCols[size-extra]})
	}
	_, s.tiles = cutInto(&s.strips, widestTile(s.board.n), wanted)
	s.chunks = max(1, min(wanted, s.tiles))
	return s
}

// cutInto halves the side until there are as many tiles as wanted.
func cutInto(t tiling, widest int, wanted int64) (side int, tiles int64) {
	for side, tiles = widest, t.cut(widest); tiles < wanted && side > 1; tiles = t.cut(side) {
		side /= 2
	}
	return side, tiles
}

func (s *strips) cut(side int) (total int64) {
	s.side, s.list = side, s.list[:0]
	for _, all := range s.bySize {
		for _, evenCols := range all.evenCols {
			kept := s.rule.narrow(all, evenCols)
			if tiles := s.blocks(kept.evenRows) * s.blocks(kept.oddRows); tiles > 0 && len(kept.oddCols) > 0 {
				s.list = append(s.list, strip{evenCols, total})
				total += tiles
			}
		}
	}
	return total
}

func (s *strips) blocks(sets []set) int64 { return int64((len(sets) + s.side - 1) / s.side) }

func (s *strips) block(sets []set, index int64) []set {
	sets = sets[int(index)*s.side:]
	return sets[:min(s.side, len(sets))]
}

func (s *strips) tile(number int64) tile {
	strip := s.list[sort.Search(len(s.list), func(i int) bool { return s.list[i].firstTile > number })-1]
	kept := s.rule.narrow(s.bySize[strip.evenCols.size()], strip.evenCols)
	number -= strip.firstTile
	across := s.blocks(kept.oddRows)
	return tile{
		board: s.board, rule: s.rule, evenCols: strip.evenCols, oddCols: kept.oddCols,
		evenRows: s.block(kept.evenRows, number/across), oddRows: s.block(kept.oddRows, number%across),
	}
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Describe names a chunk's tiles.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("tiles %d modulo %d of the %d with side %d", chunk, s.chunks, s.tiles, s.side)
}
