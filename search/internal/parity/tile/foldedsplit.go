package tile

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// These are part of the plan version.
const (
	// OuterColumns is how many columns vary within a tile. Tiles that differ in the others repeat
	// much of each other's search, but more of them make the tables larger.
	OuterColumns = 20

	// The widest sides of tiles, in row sets.
	WidestOddTile  = 256
	widestEvenTile = 512
)

// NewFoldedSplit is NewSplit for the half-turn solutions of an empty board, with n from 2 to MaxFoldedN.
func NewFoldedSplit(n int, secondPass bool, wanted int64) *Split {
	b := newFoldedBoard(n)
	rule := FoldedRule{order{descending: !secondPass}, b}
	if n%2 == 0 {
		s := &Split{Board: b, tiling: &rowBlocks{rule: rule}, states: uint64(subsets.Count(n, n/2))} // pairs of sets of one size
		s.cutInto(wanted, widestEvenTile)
		return s
	}
	strips := &strips{board: b, rule: rule}
	s := &Split{Board: b, tiling: strips}
	for size := range len(b.Lines[Even]) + 1 {
		evens := slices.Collect(SetsOfSize(len(b.Lines[Even]), size, 0))
		odds := slices.Collect(SetsOfSize(len(b.Lines[Odd]), size+n/2%2, 0))
		strips.bySize[size] = choices{evens, evens, odds, odds}
		s.states += strips.bySize[size].states()
	}
	s.cutInto(wanted, WidestOddTile)
	return s
}

// rowBlocks is the tiling of an even board: a tile is a block of row sets, with the column sets
// that are kept for them and have given inner columns. It may have none. There are too many sets to list.
type rowBlocks struct {
	rule FoldedRule
	side int64
}

func (r *rowBlocks) lines() int { return len(r.rule.board.Lines[Odd]) }

// firstKept is how many row sets of a size are not their own keys. They are the lowest.
func (r *rowBlocks) firstKept(size int) int64 {
	if 2*size == r.lines() {
		return subsets.Count(r.lines(), size) / 2
	}
	return 0
}

func (r *rowBlocks) innerColumns() int { return max(r.lines()-OuterColumns, 0) }

func (r *rowBlocks) tilesOfSize(size int) int64 { return r.blocks(size) << r.innerColumns() }

func (r *rowBlocks) blocks(size int) int64 {
	if 2*size < r.lines() {
		return 0
	}
	return (subsets.Count(r.lines(), size) - r.firstKept(size) + r.side - 1) / r.side
}

func (r *rowBlocks) cut(side int) (tiles int64) {
	r.side = int64(side)
	for size := range r.lines() + 1 {
		tiles += r.tilesOfSize(size)
	}
	return tiles
}

func (r *rowBlocks) tile(number int64) Tile {
	size := 0
	for ; number >= r.tilesOfSize(size); size++ {
		number -= r.tilesOfSize(size)
	}
	t := Tile{Board: r.rule.board, Rule: r.rule, EvenRows: []Set{0}}
	inner, block := Set(number/r.blocks(size))<<OuterColumns, number%r.blocks(size)
	for rows := range SetsOfSize(r.lines(), size, r.firstKept(size)+block*r.side) {
		if t.OddRows = append(t.OddRows, rows); len(t.OddRows) == int(r.side) {
			break
		}
	}
	first := r.rule.first(t.OddRows)
	for outer := range SetsOfSize(r.lines()-r.innerColumns(), size-inner.Size(), 0) {
		if !r.rule.before(r.rule.key(inner|outer), first) {
			t.OddCols = append(t.OddCols, inner|outer)
		}
	}
	return t
}
