package tile

import (
	"errors"
	"fmt"
)

// ErrSelfCheck means that the build or the processor gave a wrong answer to a known question.
var ErrSelfCheck = errors.New("the self-check failed")

// Known names a tile whose count is known, with which a kernel checks itself. There is one for each size of
// board, since small boards never reach the code for wide nodes, long lists and large counts.
type Known struct {
	N      int
	Folded bool
}

// Known is the known tile that is most like the board's own.
func (b *Board) Known() Known {
	if b.Folded {
		return Known{max(b.N, SmallestKnownFolded+b.N%2), true}
	}
	return Known{max(b.N, SmallestKnown), false}
}

// Tile makes the tile.
func (k Known) Tile() Tile {
	if k.Folded {
		return knownFoldedTile(k.N)
	}
	return knownTile(k.N)
}

// Compare is nil if the named counter got the tile's count.
func (k Known) Compare(counter string, got Uint128) error {
	counts, of := knownTiles[:], ""
	if k.Folded {
		counts, of = knownFoldedTiles[:], "the half-turn solutions of "
	}
	if got != (Uint128{Low: counts[k.N]}) {
		return fmt.Errorf("%w: %s counts %v for a known piece of %sn=%d, not %d", ErrSelfCheck, counter, got.Big(), of, k.N, counts[k.N])
	}
	return nil
}

// knownTiles has the count of knownTile for each n. The plain kernel made them, and they
// only ever check an answer.
var knownTiles = [2*MaxLines + 1]uint64{
	14: 777, 15: 2168, 16: 4855, 17: 11377, 18: 11659, 19: 28820, 20: 84595,
	21: 3641, 22: 9373, 23: 36862, 24: 54620, 25: 25002, 26: 86777, 27: 185179,
	28: 461166, 29: 3225451, 30: 6503080, 31: 7126657, 32: 54032085,
}

// SmallestKnown is the least n of a whole board that has one.
const SmallestKnown = 14

// knownTile is a few of an empty board's states, spread over its balanced sets. Its nodes
// and lists are as large as those of real work, but few column sets lead to its Co.
func knownTile(n int) Tile {
	b, size := newBoard(AllOpen(n)), (n+1)/4
	some := func(parity, count int) (sets []Set) {
		all := b.rowSets(parity)[size+n%2*(1-parity)]
		count = min(count, len(all))
		for i := range count {
			sets = append(sets, all[(2*i+1)*len(all)/(2*count)])
		}
		return sets
	}
	// Up to n=24 there is an Re for each lane.
	re, ro, co := 9, 2, 3
	switch {
	case n <= 20:
		re, ro, co = 64, 9, 20
	case n <= 24:
		re = 64
	}
	return Tile{Board: b, Rule: Asymmetric{}, EvenCols: some(Even, 1)[0], EvenRows: some(Even, re), OddRows: some(Odd, ro), OddCols: some(Odd, co)}
}
