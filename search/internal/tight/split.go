package tight

import (
	"context"
	"fmt"
	"math/big"

	"github.com/nqueens/nqueens/search/internal/method"
)

// Many slots to a chunk even out the subtrees, which differ greatly in size. It is part of the plan version.
const slotsPerChunk = 64

// Search is one pass over one board.
type Search struct {
	*grid
	start      node // the board with its forced queens placed
	dead       bool
	secondPass bool
}

// NewSearch prepares a board. open[r] is the set of columns where row r may hold a queen.
func NewSearch(open []uint64, turn Turn, secondPass bool) *Search {
	s := &Search{grid: &grid{n: len(open), turn: turn}, secondPass: secondPass}
	s.start = s.root(open)
	s.dead = !s.placeForced(&s.start)
	return s
}

// branch gives the line that a node's children fill. A second pass begins
// across the first one's line, so that none of its subtrees is the same.
func (s *Search) branch(at *node) (l line, choices int) {
	l, choices = at.tightest()
	if s.secondPass && at.empty == s.start.empty {
		return at.fewest(1 - l.direction)
	}
	return l, choices
}

// Split cuts a search into chunks. It deals numbered slots down the tree, so a chunk finds its
// subtrees without anyone having listed them.
type Split struct {
	method.Unchecked
	*Search
	chunks int64
}

// Split cuts the search into so many chunks, or into one if the forced queens decide it.
func (s *Search) Split(chunks int64) *Split {
	if s.dead || s.start.solved() {
		chunks = 1
	}
	return &Split{Search: s, chunks: chunks}
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Needs names the two searches, which take next to no memory.
func (*Split) Needs() method.Needs { return method.Needs{PlainSlowdown: 5, Megabytes: 8} }

// Describe names a chunk's slots.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("slots %d to %d of the %d", chunk*slotsPerChunk, (chunk+1)*slotsPerChunk-1, s.chunks*slotsPerChunk)
}

// Count is the number of solutions in a chunk.
func (s *Split) Count(ctx context.Context, on *method.Thread, chunk int64) (*big.Int, error) {
	if on.Plainly {
		return s.sum(ctx, chunk, plainWalk{s.grid, ctx.Done()}.count)
	}
	return s.sum(ctx, chunk, (&walk{grid: s.grid, stop: ctx.Done()}).count)
}

func (s *Split) sum(ctx context.Context, chunk int64, count func(*node) uint64) (*big.Int, error) {
	var solutions uint64
	for slot := chunk * slotsPerChunk; slot < (chunk+1)*slotsPerChunk && !s.dead; slot++ {
		solutions += s.countSlot(slot, count)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return new(big.Int).SetUint64(solutions), nil
}

// countSlot follows a slot down, numbering it afresh among the slots of each node on the way.
func (s *Split) countSlot(slot int64, count func(*node) uint64) (solutions uint64) {
	at, slots := s.start, s.chunks*slotsPerChunk
	for !at.solved() {
		l, choices := s.branch(&at)
		children := int64(choices)
		if children == 0 || slots < children {
			for rank := slot; rank < children; rank += slots {
				child := at
				s.place(&child, l, nth(at.freeIn(l), int(rank)))
				solutions += count(&child)
			}
			return solutions
		}
		rank := slot % children
		s.place(&at, l, nth(at.freeIn(l), int(rank)))
		slot, slots = slot/children, (slots-rank+children-1)/children
		if slots == 1 {
			return count(&at)
		}
	}
	if slot == 0 {
		return 1
	}
	return 0
}
