package parity

import (
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// These are part of the plan version.
const (
	// outerColumns is how many columns vary within a tile. Tiles that differ in the others repeat
	// much of each other's search, but more of them make the tables larger.
	outerColumns = 20

	// The widest sides of tiles, in row sets.
	widestOddTile  = 256
	widestEvenTile = 512
)

// FoldedSplit cuts a count of half-turn solutions into chunks. Chunk c holds the tiles
// whose number is c modulo the number of chunks.
type FoldedSplit struct {
	rule foldedRule
	tiling
	side          int
	tiles, chunks int64
}

// A tiling numbers a count's tiles.
type tiling interface {
	cut(side int) (tiles int64)
	tile(number int64) tile
}

// NewFoldedSplit is NewSplit for the half-turn solutions of an empty board, with n from 2 to MaxFoldedN.
func NewFoldedSplit(n int, secondPass bool, wanted int64) *FoldedSplit {
	b := newFoldedBoard(n)
	s := &FoldedSplit{rule: foldedRule{order{descending: !secondPass}, b}}
	if s.tiling, s.side = (&rowBlocks{rule: s.rule}), widestEvenTile; n%2 == 1 {
		strips := &strips{board: b, rule: s.rule}
		for size := range len(b.lines[even]) + 1 {
			evens := slices.Collect(setsOfSize(len(b.lines[even]), size, 0))
			odds := slices.Collect(setsOfSize(len(b.lines[odd]), size+n/2%2, 0))
			strips.bySize[size] = choices{evens, evens, odds, odds}
		}
		s.tiling, s.side = strips, widestOddTile
	}
	s.side, s.tiles = cutInto(s.tiling, s.side, wanted)
	s.chunks = max(1, min(wanted, s.tiles))
	return s
}

// Chunks is the number of chunks, at least 1.
func (s *FoldedSplit) Chunks() int64 { return s.chunks }

// Describe names a chunk's tiles.
func (s *FoldedSplit) Describe(chunk int64) string {
	return fmt.Sprintf("tiles %d modulo %d of the %d with side %d on the folded board", chunk, s.chunks, s.tiles, s.side)
}

// rowBlocks is the tiling of an even board: a tile is a block of row sets, with the column sets
// that are kept for them and have given inner columns. It may have none. There are too many sets to list.
type rowBlocks struct {
	rule foldedRule
	side int64
}

func (r *rowBlocks) lines() int { return len(r.rule.board.lines[odd]) }

// firstKept is how many row sets of a size are not their own keys. They are the lowest.
func (r *rowBlocks) firstKept(size int) int64 {
	if 2*size == r.lines() {
		return subsets.Count(r.lines(), size) / 2
	}
	return 0
}

func (r *rowBlocks) innerColumns() int { return max(r.lines()-outerColumns, 0) }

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

func (r *rowBlocks) tile(number int64) tile {
	size := 0
	for ; number >= r.tilesOfSize(size); size++ {
		number -= r.tilesOfSize(size)
	}
	t := tile{board: r.rule.board, rule: r.rule, evenRows: []set{0}}
	inner, block := set(number/r.blocks(size))<<outerColumns, number%r.blocks(size)
	for rows := range setsOfSize(r.lines(), size, r.firstKept(size)+block*r.side) {
		if t.oddRows = append(t.oddRows, rows); len(t.oddRows) == int(r.side) {
			break
		}
	}
	first := r.rule.first(t.oddRows)
	for outer := range setsOfSize(r.lines()-r.innerColumns(), size-inner.size(), 0) {
		if !r.rule.before(r.rule.key(inner|outer), first) {
			t.oddCols = append(t.oddCols, inner|outer)
		}
	}
	return t
}
